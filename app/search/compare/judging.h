#pragma once

#include "app/search/compare/change_log.h"
#include "app/search/compare/field_map.h"
#include "app/search/probe/freshness_probe.h"

namespace joinwatch::compare {

/// What a difference must be to count.
enum class Rigour {
    Alarm, ///< Beyond doubt: whatever the sync may have done on purpose is excused.
    Audit, ///< Whatever departs from the pipeline, unless the sync is seen to rewrite that field.
};

/// How one document stands to its rows.
struct DocumentState
{
    enum class Outcome {
        Same,
        Missing,
        Extra,
        Stale,
        Unknown, ///< Its row was not read, or it has no document and the sync may be right to make none.
    };

    Outcome outcome = Outcome::Same;
    std::vector<ColumnId> differing; ///< With Stale. FieldFit::trust says how much each one proves.
    std::vector<ColumnId> following; ///< These differ too, since a foreign key in `differing` leads to another row.
    std::vector<ColumnId> mixedUp;   ///< Those of `differing` that are right as sets: any of them may have changed.
    bool isPartial = false;          ///< Some field was not compared, as its rows were not read.
};

/// Whether a document is judged by that field.
bool isJudgedBy(const Layout &layout, ColumnId column, const FieldFit &fit, Rigour rigour);

/// `document` is null when search has none.
DocumentState judgeDocument(const Layout &layout, const FieldMap &fields, const JoinedRow &rows,
                            const Document *document, Rigour rigour = Rigour::Alarm);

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
    std::vector<ColumnId> holdingLaterValues;
    std::vector<ColumnId> holdingOtherValues; ///< Doubtful fields, where the log has no old value to tell by.
};

/// With rows that were not read, only Arrived is final.
ArrivalState judgeArrival(const Layout &layout, const FieldMap &fields, const ChangeLog &log, const RowChange &change,
                          const Sighting &sighting);

/// For a role with TableLayout::isSet, by one of the change's documents and all the rows of that.
ArrivalState judgeArrivalInSet(const Layout &layout, const FieldMap &fields, const ChangeLog &log,
                               const RowChange &change, const JoinedRow &rows, const Document &document);

} // namespace joinwatch::compare
