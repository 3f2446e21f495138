#include "app/search/freshness/sampled_change.h"

#include <algorithm>

namespace joinwatch {
namespace {

// These bound both memory and the size of a search.
constexpr qsizetype longestValue = 1024;
constexpr qsizetype mostFreshValues = 500;
constexpr qsizetype mostStaleValues = 100;

bool isSearchableValue(const std::optional<QString> &value)
{
    return value && value->size() <= longestValue;
}

} // namespace

void ColumnHistory::addLater(const std::optional<QString> &value)
{
    if (value && stale.contains(*value)) {
        isDecidable = false;
    } else if (isSearchableValue(value) && fresh.size() < mostFreshValues && !fresh.contains(*value)) {
        // A value that is left out can only make a sighting unclear, never wrong.
        fresh.append(*value);
    }
}

SampledChange::SampledChange(const RowChange &change)
    : committed(change.committed)
    , role(change.role)
    , key(change.key)
{
    // A NULL looks the same as a field that the sync does not write, so it is evidence of nothing.
    for (const RowChange::Column &column : change.columns) {
        if (!isSearchableValue(column.after) || column.before == column.after) {
            continue;
        }
        ColumnHistory &history = columns.emplace_back();
        history.column = {column.name, column.kind, std::nullopt, column.after};
        history.fresh = {*column.after};
        if (isSearchableValue(column.before)) {
            history.stale = {*column.before};
        }
    }
}

void SampledChange::addLater(const RowChange &change)
{
    for (const RowChange::Column &column : change.columns) {
        if (ColumnHistory *history = historyOf(column.name)) {
            history->addLater(column.after);
        }
    }
}

void SampledChange::addLater(const SampledChange &later)
{
    for (const ColumnHistory &future : later.columns) {
        if (ColumnHistory *history = historyOf(future.column.name)) {
            for (const QString &value : future.fresh) {
                history->addLater(value);
            }
        }
    }
}

void SampledChange::addEarlier(const SampledChange &earlier)
{
    for (const ColumnHistory &past : earlier.columns) {
        ColumnHistory *history = historyOf(past.column.name);
        if (!history) {
            continue;
        }
        QStringList values = past.stale;
        std::ranges::copy(past.fresh, std::front_inserter(values));
        history->isDecidable = history->isDecidable && !values.contains(history->fresh.front());
        history->stale += values;
        history->stale.removeDuplicates();
        history->stale = history->stale.mid(0, mostStaleValues);
    }
}

ColumnHistory *SampledChange::historyOf(const QString &column)
{
    const auto found =
        std::ranges::find_if(columns, [&](const auto &history) { return history.column.name == column; });
    return found == columns.end() ? nullptr : &*found;
}

Showing showingOf(const Probe &probe, const Sighting &sighting)
{
    if (sighting.documents == 0) {
        return Showing::NoDocuments;
    }
    Showing showing = sighting.restAreFresh ? Showing::Shown : Showing::TooMany;
    for (const QJsonValue &field : sighting.values) {
        const auto isHeld = [&](const QString &value) {
            return holdsValue(field, probe.kind, value);
        };
        const bool isFresh = std::ranges::any_of(probe.freshValues, isHeld);
        const bool isStale = std::ranges::any_of(probe.staleValues, isHeld);
        if (isStale) {
            return isFresh ? Showing::Ambiguous : Showing::Stale;
        }
        if (!isFresh) {
            showing = Showing::OtherValue;
        }
    }
    return showing;
}

} // namespace joinwatch
