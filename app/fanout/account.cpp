#include "app/fanout/account.h"

#include "app/fanout/hot_keys.h"

#include <cmath>
#include <numeric>

namespace joinwatch {
namespace {

constexpr size_t leadersPerMinute = 10;

} // namespace

Account::Account(const Pipeline &pipeline, const FanoutCache &cache)
    : m_cache(cache)
    , m_tableCount(pipeline.tables().size())
    , m_brokenBefore(pipeline.roles.size())
{
    for (int role = 0; role < std::ssize(pipeline.roles); ++role) {
        m_tableOfRole.push_back(pipeline.tableOf(role));
        m_epochs.push_back(cache.table(role).epoch());
    }
}

void Account::beginTransaction(size_t index, Time time, const Batch &batch)
{
    if (m_seconds.empty() || m_seconds.back().time != time) {
        m_seconds.push_back({.time = time, .counts = std::vector<TableCounts>(m_tableCount)});
    }
    Second &second = m_seconds.back();
    const LoggedTransaction &transaction = batch.transactions[index];
    second.bytes += transaction.bytes;
    for (const TableRows &rows : transaction.rows.of(batch.rows)) {
        second.counts[rows.table] += {.inserts = rows.inserts, .updates = rows.updates, .deletes = rows.deletes};
        second.avoidablePrimaryUpdates += rows.avoidableUpdates;
    }
    m_entries.push_back({static_cast<quint32>(index), {static_cast<quint32>(m_changes.size()), 0}, time});
}

void Account::addChange(int role, KeyTable::Key key, bool isAvoidable)
{
    const KeyTable &table = m_cache.table(role);
    if (table.epoch() != m_epochs[role]) [[unlikely]] {
        m_epochs[role] = table.epoch();
        m_brokenBefore[role] = m_changes.size();
    }
    const bool isKnown = table.isExact(key);
    const qint32 value = table[key].moved + (isKnown ? table[key].base : 0);
    if (m_changes.size() > std::max<size_t>(m_entries.back().changes.begin, m_brokenBefore[role])) {
        Changes &last = m_changes.back();
        if (last.firstKey + last.count == key && last.role == role && last.value == value && last.isKnown == isKnown
            && last.isAvoidable == isAvoidable && !last.isKeyless && last.count < 0xffff) {
            ++last.count;
            return;
        }
    }
    m_changes.push_back({key, value, 1, static_cast<quint8>(role), isAvoidable, isKnown, false});
}

void Account::addKeylessChanges(int role, qint64 count)
{
    m_changes.push_back({0, static_cast<qint32>(count), 1, static_cast<quint8>(role), false, false, true});
}

void Account::endTransaction()
{
    const auto end = static_cast<quint32>(m_changes.size());
    m_entries.back().changes.size = end - m_entries.back().changes.begin;
    m_seconds.back().changesEnd = end;
}

void Account::close(Batch batch)
{
    m_batch = std::move(batch);
    m_batch.steps = std::string();
    m_batch.steps.shrink_to_fit();
    m_changes.shrink_to_fit();
}

bool Account::isResolved()
{
    for (; m_resolvedChanges < m_changes.size(); ++m_resolvedChanges) {
        const Changes &changes = m_changes[m_resolvedChanges];
        if (changes.isKnown || changes.isKeyless) {
            continue;
        }
        const KeyTable &table = m_cache.table(changes.role);
        const quint32 epoch = m_epochs[changes.role];
        if (!m_cache.isIndexed(changes.role)) {
            if (!table.anchoredPass()) {
                return false;
            }
            continue;
        }
        const bool precedes = precedesBreak(m_resolvedChanges);
        for (KeyTable::Key key = changes.firstKey; key < changes.firstKey + changes.count; ++key) {
            const KeyTable::State &state = table[key];
            const bool isCurrent = state.trust >= KeyTable::Trust::Unsettled && state.epoch >= epoch;
            const bool isFinal = isCurrent && (state.trust == KeyTable::Trust::Settled || table.epoch() > epoch);
            if (precedes ? state.counted < 0 : !isFinal) {
                return false;
            }
        }
    }
    return true;
}

Account::Price Account::priceOf(size_t index, KeyTable::Key key) const
{
    const Changes &changes = m_changes[index];
    if (changes.isKnown) {
        return {static_cast<double>(std::max(changes.value, 0)), changes.value < 0 ? Inexact::Broken : Inexact::No};
    }
    if (changes.isKeyless) {
        return {changes.value * m_cache.meanFanout(changes.role), Inexact::Keyless};
    }
    const KeyTable::State &state = m_cache.table(changes.role)[key];
    const bool isAnchored = state.trust >= KeyTable::Trust::Unsettled;
    const bool isSameEpoch = isAnchored && state.epoch == m_epochs[changes.role] && !precedesBreak(index);
    const qint32 documents = state.base + changes.value;
    if (isSameEpoch && state.trust == KeyTable::Trust::Settled && documents >= 0) [[likely]] {
        return {static_cast<double>(documents), Inexact::No};
    }

    const bool isIndexed = m_cache.isIndexed(changes.role);
    if (isSameEpoch) {
        return {static_cast<double>(std::max(documents, 0)), isIndexed ? Inexact::Unsettled : Inexact::Unindexed};
    }
    if (state.counted < 0) {
        return {m_cache.meanFanout(changes.role), isIndexed ? Inexact::Unanswered : Inexact::Unindexed};
    }
    return {static_cast<double>(state.counted),
            isAnchored || precedesBreak(index) ? Inexact::Broken : Inexact::Unanchored};
}

template <typename Function>
void Account::forEachChange(Slice changes, const Function &function) const
{
    for (size_t index = changes.begin; index < changes.begin + changes.size; ++index) {
        const Changes &run = m_changes[index];
        for (KeyTable::Key key = run.firstKey; key < run.firstKey + run.count; ++key) {
            function(run, key, priceOf(index, key));
        }
    }
}

void Account::price(Update &update)
{
    struct Documents
    {
        double triggered = 0;
        double avoidable = 0;
    };

    quint32 begin = 0;
    for (Second &second : m_seconds) {
        std::vector<Documents> byTable(m_tableCount);
        byTable.front().avoidable = static_cast<double>(second.avoidablePrimaryUpdates);
        second.inexact = Inexact::No;
        forEachChange({begin, second.changesEnd - begin}, [&](const Changes &run, KeyTable::Key, Price price) {
            Documents &documents = byTable[m_tableOfRole[run.role]];
            documents.triggered += price.documents;
            documents.avoidable += run.isAvoidable ? price.documents : 0;
            second.inexact = std::max(second.inexact, price.inexact);
        });
        begin = second.changesEnd;

        const bool isFirstReport = !std::exchange(second.isReported, true);
        ChangeSample sample{second.time, isFirstReport ? second.counts : std::vector<TableCounts>(m_tableCount),
                            isFirstReport ? second.bytes : 0};
        bool hasNews = isFirstReport;
        for (size_t table = 0; table < m_tableCount; ++table) {
            const TableCounts more{.triggered = std::llround(byTable[table].triggered) - second.counts[table].triggered,
                                   .avoidable =
                                       std::llround(byTable[table].avoidable) - second.counts[table].avoidable};
            second.counts[table] += more;
            sample.tables[table] += more;
            hasNews |= more != TableCounts();
        }
        if (hasNews) {
            update.changes.push_back(std::move(sample));
        }
    }
}

void Account::addDocuments(Slice changes, std::vector<double> &byTable) const
{
    forEachChange(changes, [&](const Changes &run, KeyTable::Key, Price price) {
        byTable[m_tableOfRole[run.role]] += price.documents;
    });
}

Account::Leader Account::leaderOf(const Entry &entry) const
{
    const LoggedTransaction &logged = m_batch.transactions[entry.transaction];
    Transaction transaction{.time = entry.time,
                            .gtid = logged.gtid.text(logged.gtidTag.of(m_batch.texts)),
                            .position = m_batch.file + u':' + QString::number(logged.start.offset),
                            .thread = logged.thread,
                            .statement = fromUtf8(logged.statement.of(m_batch.texts))};
    for (const TableRows &rows : logged.rows.of(m_batch.rows)) {
        if (rows.total() > 0) {
            transaction.parts.push_back({rows.table, rows.total(), rows.table == 0 ? rows.total() : 0});
        }
    }
    return {std::move(transaction), entry.changes};
}

void Account::keepLeaders()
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
        addDocuments(entry.changes, documents);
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

void Account::attribute(Update &update, HotKeys &hotKeys)
{
    keepLeaders();
    for (Leader &leader : m_leaders) {
        std::vector<double> documents(m_tableCount);
        addDocuments(leader.changes, documents);
        for (Transaction::Part &part : leader.transaction.parts) {
            part.documents += std::llround(documents[part.table]);
        }
        update.transactions.push_back(std::move(leader.transaction));
    }

    quint32 begin = 0;
    for (const Second &second : m_seconds) {
        hotKeys.moveTo(second.time, update);
        forEachChange({begin, second.changesEnd - begin}, [&](const Changes &run, KeyTable::Key key, Price price) {
            if (!run.isKeyless) {
                hotKeys.add(run.role, key, std::llround(price.documents));
            }
        });
        begin = second.changesEnd;
    }
}

} // namespace joinwatch
