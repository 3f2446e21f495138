#include "app/counting/pending_batch.h"

#include "app/binlog/changed_columns.h"
#include "app/counting/hot_keys.h"

#include <cmath>

namespace joinwatch {
namespace {

constexpr size_t leadersPerMinute = 10;

TableCounts documentsLess(const TableCounts &counts, const TableCounts &reported)
{
    return {.triggered = counts.triggered - reported.triggered,
            .avoidable = counts.avoidable - reported.avoidable,
            .guessed = counts.guessed - reported.guessed,
            .atMostMore = counts.atMostMore - reported.atMostMore};
}

} // namespace

PendingBatch::PendingBatch(const FanoutCache &cache, const SchemaHistory &schemas, LogEnd end)
    : m_cache(cache)
    , m_schemas(schemas)
    , m_changes(cache, end)
{
    for (int role = 0; role < std::ssize(pipeline().roles); ++role) {
        m_tableOfRole.push_back(pipeline().tableOf(role));
        m_tableCount = std::max<size_t>(m_tableCount, m_tableOfRole.back() + 1);
    }
}

void PendingBatch::beginTransaction(size_t index, Time time, const Batch &batch)
{
    const LoggedTransaction &transaction = batch.transactions[index];
    if (!std::exchange(m_isSecondOpen, true) || m_seconds.back().time != time) {
        m_seconds.push_back({.time = time,
                             .start = transaction.start,
                             .counts = std::vector<TableCounts>(m_tableCount),
                             .runs = {m_changes.size(), 0}});
    }
    Second &second = m_seconds.back();
    second.bytes += transaction.bytes;
    for (const TableRows &rows : transaction.rows.of(batch.rows)) {
        second.counts[rows.table] += {.inserts = rows.inserts, .updates = rows.updates, .deletes = rows.deletes};
        second.avoidablePrimaryUpdates += rows.avoidableUpdates;
    }
    m_entries.push_back({static_cast<quint32>(index), {m_changes.size(), 0}, time});
    m_changes.divide();
}

void PendingBatch::addUnseenChanges(int role, qint64 mostDocuments)
{
    m_seconds.back().unseen.resize(m_tableCount);
    m_seconds.back().unseen[m_tableOfRole[role]] += mostDocuments;
}

void PendingBatch::addCascade(int role, Cascade cascade)
{
    m_seconds.back().cascades.emplace_back(m_tableOfRole[role], std::move(cascade));
    m_hasCascades = true;
}

void PendingBatch::endTransaction(bool changesSchema)
{
    for (Slice *runs : {&m_entries.back().runs, &m_seconds.back().runs}) {
        runs->size = m_changes.size() - runs->begin;
    }
    m_isSecondOpen = !changesSchema;
}

void PendingBatch::finishReading(Batch batch)
{
    m_batch = std::move(batch);
    m_batch.steps = std::string();
    m_batch.steps.shrink_to_fit();
    m_changes.shrink();
}

std::vector<ChangeList::Misread> PendingBatch::misreadAt(LogPosition position) const
{
    using enum ChangeList::Misread;
    const auto roles = std::views::iota(0, static_cast<int>(m_tableOfRole.size()));
    std::vector<int> misreadRoles;
    std::ranges::copy_if(roles, std::back_inserter(misreadRoles),
                         [&](int role) { return position < m_schemas.misreadUntil(role).position; });
    std::vector<ChangeList::Misread> misread;
    for (const int role : roles) {
        const TracedJoin *traced = m_cache.traced(role);
        const auto spoilsPath = [traced](int other) {
            return traced ? traced->dependsOn(other) : other == 0;
        };
        const bool isKeyMisread = std::ranges::count(misreadRoles, role) > 0;
        misread.push_back(isKeyMisread ? Key : std::ranges::any_of(misreadRoles, spoilsPath) ? Path : No);
    }
    return misread;
}

std::vector<TableCounts> PendingBatch::documentsOf(Second &second, DriftBudget *budget) const
{
    struct Sums
    {
        double triggered = 0;
        double avoidable = 0;
        Margin margin;
        qint64 cascaded = 0;
    };

    std::vector<Sums> sums(m_tableCount);
    second.inexact = Inexact::No;
    const auto add = [&](const ChangeList::Run &run, KeyTable::Key key, const Estimate &estimate) {
        Sums &sum = sums[m_tableOfRole[run.role]];
        sum.triggered += estimate.documents;
        sum.avoidable += run.isAvoidable ? estimate.documents : 0;
        if (estimate.inexact == Inexact::No) [[likely]] {
            return;
        }
        second.inexact = std::max(second.inexact, estimate.inexact);
        Margin margin;
        if (estimate.isGuess() && (budget || estimate.inexact >= Inexact::Keyless)) {
            margin = {estimate.documents, std::max(static_cast<double>(estimate.most) - estimate.documents, 0.0)};
        } else if (budget) {
            margin = estimate.drift > 0 ? budget->take(run.role, key, estimate) : estimate.margin;
        }
        sum.margin = {sum.margin.below + margin.below, sum.margin.above + margin.above};
    };
    m_changes.forEach(second.runs, misreadAt(second.start), add);
    for (const auto &[table, cascade] : second.cascades) {
        // However many rows there are, their cascades do not reach more documents than exist.
        const qint64 most = budget || !awaitsCascadeSizes() ? m_cache.mostOfCascade(cascade) : 0;
        sums[table].cascaded =
            std::max({std::min(sums[table].cascaded + most, m_cache.documents()), sums[table].cascaded, most});
    }

    std::vector<TableCounts> documents;
    for (size_t table = 0; table < m_tableCount; ++table) {
        const Sums &sum = sums[table];
        documents.push_back(
            {.triggered = std::llround(sum.triggered),
             .avoidable = std::llround(sum.avoidable) + (table == 0 ? second.avoidablePrimaryUpdates : 0),
             .guessed = std::llround(sum.margin.below),
             .atMostMore =
                 std::llround(sum.margin.above) + sum.cascaded + (second.unseen.empty() ? 0 : second.unseen[table])});
    }
    return documents;
}

void PendingBatch::report(Update &update, DriftBudget *budget)
{
    for (Second &second : m_seconds) {
        const std::vector<TableCounts> documents = documentsOf(second, budget);
        const bool isFirstReport = !std::exchange(second.isReported, true);
        ChangeSample sample{second.time, isFirstReport ? second.counts : std::vector<TableCounts>(m_tableCount),
                            isFirstReport ? second.bytes : 0};
        bool hasNews = isFirstReport;
        for (size_t table = 0; table < m_tableCount; ++table) {
            const TableCounts more = documentsLess(documents[table], second.counts[table]);
            second.counts[table] += more;
            sample.tables[table] += more;
            hasNews |= more != TableCounts();
        }
        if (hasNews) {
            update.changes.push_back(std::move(sample));
        }
    }
}

void PendingBatch::addDocuments(Slice runs, std::span<const ChangeList::Misread> misread,
                                std::vector<double> &byTable) const
{
    m_changes.forEach(runs, misread, [&](const ChangeList::Run &run, KeyTable::Key, const Estimate &estimate) {
        byTable[m_tableOfRole[run.role]] += estimate.documents;
    });
}

PendingBatch::Leader PendingBatch::leaderOf(const Entry &entry) const
{
    const LoggedTransaction &logged = m_batch.transactions[entry.transaction];
    Transaction transaction{.time = entry.time,
                            .gtid = logged.gtid.text(logged.gtidTag.of(m_batch.texts)),
                            .position = m_batch.file + u':' + QString::number(logged.start.offset),
                            .thread = logged.thread,
                            .statement = fromUtf8(logged.statement.of(m_batch.texts)),
                            .origin = logged.origin};
    for (const TableRows &rows : logged.rows.of(m_batch.rows)) {
        if (rows.total() > 0) {
            transaction.parts.push_back({rows.table, rows.total(), rows.table == 0 ? rows.total() : 0,
                                         ChangedColumns::namesIn(logged.changedColumns.of(m_batch.texts), rows.table)});
        }
    }
    return {std::move(transaction), logged.start, entry.runs};
}

void PendingBatch::keepLeaders()
{
    using Ranked = std::pair<double, const Entry *>;
    std::vector<Ranked> ranked;
    std::vector<Ranked> largestOfTable(m_tableCount, {-1, nullptr});
    const auto endMinute = [&] {
        const auto cut = ranked.begin() + std::min(std::ssize(ranked), static_cast<ptrdiff_t>(leadersPerMinute));
        std::ranges::partial_sort(ranked, cut, std::greater());
        std::vector<const Entry *> kept;
        std::transform(ranked.begin(), cut, std::back_inserter(kept), [](const Ranked &one) { return one.second; });
        for (Ranked &largest : largestOfTable) {
            if (largest.second && std::ranges::count(kept, largest.second) == 0) {
                kept.push_back(largest.second);
            }
            largest = {-1, nullptr};
        }
        for (const Entry *entry : kept) {
            m_leaders.push_back(leaderOf(*entry));
        }
        ranked.clear();
    };

    std::vector<double> documents(m_tableCount);
    for (const Entry &entry : m_entries) {
        if (!ranked.empty() && minuteOf(ranked.back().second->time) != minuteOf(entry.time)) {
            endMinute();
        }
        addDocuments(entry.runs, {}, documents);
        std::optional<double> total;
        for (const TableRows &rows : m_batch.transactions[entry.transaction].rows.of(m_batch.rows)) {
            const double caused =
                std::exchange(documents[rows.table], 0) + (rows.table == 0 ? static_cast<double>(rows.total()) : 0);
            if (rows.total() > 0) {
                total = total.value_or(0) + caused;
                largestOfTable[rows.table] = std::max(largestOfTable[rows.table], Ranked(caused, &entry));
            }
        }
        if (total) {
            ranked.emplace_back(*total, &entry);
        }
    }
    endMinute();
    m_entries = std::vector<Entry>();
    m_batch = Batch();
}

void PendingBatch::attribute(Update &update, HotKeys &hotKeys)
{
    keepLeaders();
    for (Leader &leader : m_leaders) {
        std::vector<double> documents(m_tableCount);
        addDocuments(leader.runs, misreadAt(leader.start), documents);
        for (Transaction::Part &part : leader.transaction.parts) {
            part.documents += std::llround(documents[part.table]);
        }
        update.transactions.push_back(std::move(leader.transaction));
    }

    const auto tally = [&hotKeys](const ChangeList::Run &run, KeyTable::Key key, const Estimate &estimate) {
        if (estimate.inexact < Inexact::Keyless) {
            hotKeys.add(run.role, key, std::llround(estimate.documents));
        }
    };
    for (const Second &second : m_seconds) {
        hotKeys.moveTo(second.time, update);
        m_changes.forEach(second.runs, misreadAt(second.start), tally);
    }
}

} // namespace joinwatch
