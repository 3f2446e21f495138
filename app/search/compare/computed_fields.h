#pragma once

#include "app/search/compare/judging.h"

namespace joinwatch::compare {

/// Decides what a doubtful field says of changes whose old value is not in the log, as under MINIMAL row images.
///
/// A field that the sync computes for some rows differs in a steady share of them, and shows the changes of the rest.
/// One that has fallen behind shows none from some time on. So a difference counts only as one of a run, after the
/// last change that was shown, which is too long for that share to explain.
class ComputedFields
{
public:
    /// Turns the states of such changes to Waiting.
    void judge(const FieldMap &fields, std::span<const RowChange> changes, std::span<ArrivalState> states);

private:
    struct Record
    {
        PreciseTime lastShown;
        std::map<Key, PreciseTime> unshown; ///< The rows of later changes.
    };

    std::map<ColumnId, Record> m_records;
};

} // namespace joinwatch::compare
