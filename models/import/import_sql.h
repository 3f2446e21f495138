#pragma once

#include "models/import/imported_layout.h"
#include "models/import/query.h"

namespace joinwatch::importing {

/// The pipeline for a sync, with no search side. The SQL is parsed, and never run.
/// Throws Error if it cannot be read; what is read but cannot be expressed becomes a note.
ImportedLayout importSql(const SyncConfig &config, const MysqlSettings &mysql, const Catalog &catalog);

} // namespace joinwatch::importing
