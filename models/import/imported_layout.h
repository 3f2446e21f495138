#pragma once

#include "models/pipeline/pipeline.h"

namespace joinwatch {

/// A pipeline that was made from a sync's own description, for the user to confirm.
struct ImportedLayout
{
    Pipeline pipeline;
    QStringList notes; ///< Whole sentences: what was guessed, left out, or is still to be filled in.
    QString index;     ///< That the sync writes to, if it says so.
};

/// Gives the pipeline this search side with the sync's index, or a note on what it lacks for one.
void addSearch(ImportedLayout &layout, std::optional<SearchSettings> search);

/// The pipeline file, with the notes as comments at its top.
QByteArray fileOf(const ImportedLayout &layout);

} // namespace joinwatch
