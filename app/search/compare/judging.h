#pragma once

#include "app/search/compare/change_log.h"
#include "app/search/compare/field_map.h"
#include "app/search/probe/freshness_probe.h"

namespace joinwatch::compare {

/// How one document stands to its rows.
struct DocumentState
{
    enum class Outcome {
        Same,
        Missing,
        Extra,
        Stale,
        Unknown, ///< Its row was not read, or lacks both a document and a joined row, as an inner join would have it.
    };

    Outcome outcome = Outcome::Same;
    std::vector<ColumnId> differing; ///< With Stale. FieldFit::trust says how much each one proves.
};

/// `document` is null when search has none.
DocumentState judgeDocument(const Layout &layout, const FieldMap &fields, const JoinedRow &rows,
                            const Document *document);

/// What was read for one sampled change.
struct Sighting
{
    std::vector<const Document *> documents; ///< Those of the changed row that search has.
    JoinedRow rows;                          ///< As they are now, as far as they were read.
};

struct ArrivalState
{
    Arrival arrival = Arrival::Unclear;
    std::vector<ColumnId> holdingOldValues;
};

/// With rows that were not read, only Arrived is final.
ArrivalState judgeArrival(const Layout &layout, const FieldMap &fields, const ChangeLog &log, const RowChange &change,
                          const Sighting &sighting);

} // namespace joinwatch::compare
