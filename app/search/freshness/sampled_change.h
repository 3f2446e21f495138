#pragma once

#include "app/search/freshness/probe.h"

namespace joinwatch {

/// The values that one column of a row had around a sampled change.
struct ColumnHistory
{
    RowChange::Column column; ///< As the change left it. `after` is set.
    QStringList stale;        ///< Earlier values, latest first.
    QStringList fresh;        ///< `after`, then later values.

    /// False once the column has gone back to a value that it had before, or the index cannot tell its values apart.
    bool isDecidable = true;

    void addLater(const std::optional<QString> &value);
};

/// An update that the probe looks for, with what is known of the row before and after it.
struct SampledChange
{
    enum class State {
        Unprobed,
        Waiting, ///< A document was seen with an earlier value.
        Unclear, ///< The documents were missing, or held values that the row is not known to have had.
    };

    /// Keeps the columns whose new value can be searched for.
    explicit SampledChange(const RowChange &change);

    /// Takes in a later change of the same row.
    void addLater(const RowChange &change);
    /// Takes in the history of a sample of the same row that was committed later, but arrived first.
    void addLater(const SampledChange &later);
    /// Takes in the history of an earlier sample of the same row, which may not have shown yet either.
    void addEarlier(const SampledChange &earlier);

    ColumnHistory *historyOf(const QString &column);

    PreciseTime committed;
    int role = 0;
    QStringList key;
    std::vector<ColumnHistory> columns;

    State state = State::Unprobed;
    QString probedColumn;
    std::optional<PreciseTime> lastMissed; ///< When a search for `probedColumn` last failed to find it.
    qint64 suspects = 0;
    int unclearProbes = 0;
};

enum class Showing {
    Shown,       ///< Every document holds the change's value or a later one.
    Stale,       ///< A document holds an earlier value.
    NoDocuments, ///< The row has none, or its key is not what documents are found by.
    OtherValue,  ///< Older than what is known, or transformed by the sync.
    Ambiguous,   ///< The field is too coarse to tell the values apart.
    TooMany,     ///< The documents seen are fresh, and the rest cannot be checked.
};

Showing showingOf(const Probe &probe, const Sighting &sighting);

} // namespace joinwatch
