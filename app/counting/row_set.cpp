#include "app/counting/row_set.h"

#include <ranges>

namespace joinwatch {
namespace {

constexpr size_t mostGroupsOfferedPerRound = 50'000;
constexpr size_t poolBytesPerRow = 15;

} // namespace

RowSet::RowSet(int role, std::vector<int> joins, KeyTables &tables)
    : m_role(role)
    , m_joins(std::move(joins))
    , m_tables(tables)
    , m_columns(m_joins.size())
{}

size_t RowSet::bytes() const
{
    size_t bytes = m_tallies.size() * (sizeof(Tally) + poolBytesPerRow) + m_cells.size() * (sizeof(Cell) + sizeof(Key));
    for (const Column &column : m_columns) {
        bytes += column.groups.size() * sizeof(Group);
    }
    return bytes;
}

RowSet::Row RowSet::rowOf(std::span<const Key> keys)
{
    const Row row = m_keysOfRows.add({reinterpret_cast<const char *>(keys.data()), keys.size_bytes()});
    if (row == m_tallies.size()) {
        m_tallies.emplace_back();
        for (size_t column = 0; column < keys.size(); ++column) {
            m_cells.push_back({std::exchange(group(column, keys[column]).first, row)});
        }
    }
    return row;
}

RowSet::Key RowSet::keyOf(Row row, size_t column) const
{
    return qFromUnaligned<Key>(m_keysOfRows[row].data() + column * sizeof(Key));
}

RowSet::Group &RowSet::group(size_t column, Key key)
{
    std::deque<Group> &groups = m_columns[column].groups;
    if (key >= groups.size()) {
        groups.resize(key + 1);
    }
    return groups[key];
}

void RowSet::noteLogged(Row row, qint32 count, LogEnd end, PreciseTime visible)
{
    m_tallies[row].logged += end == LogEnd::Later ? count : 0;
    for (size_t column = 0; column < m_joins.size(); ++column) {
        PreciseTime &lastVisible = group(column, keyOf(row, column)).lastVisible;
        lastVisible = std::max(lastVisible, visible);
    }
}

void RowSet::ask(size_t column, Key key)
{
    Group &asked = group(column, key);
    if (!asked.isAnswered && !std::exchange(asked.isQueued, true)) {
        m_columns[column].queue.push_back(key);
    }
}

bool RowSet::hasQueuedGroups() const
{
    return std::ranges::any_of(m_columns, [](const Column &column) { return !column.queue.empty(); });
}

WantedRows RowSet::wanted(size_t column) const
{
    WantedRows rows{.role = m_role, .joins = m_joins, .soughtJoin = m_joins[column]};
    for (const Key key : m_columns[column].queue | std::views::take(mostGroupsOfferedPerRound)) {
        rows.spellings.push_back(tableOf(column).spellingOf(key));
    }
    return rows;
}

RowSet::Answer RowSet::take(size_t column, const FoundRows &found, qint32 epoch)
{
    Answer answer{.column = column, .started = found.started, .isInSnapshot = found.isInSnapshot};
    std::deque<Key> &queue = m_columns[column].queue;
    for (const bool isReadable : found.isReadable) {
        Group &answered = group(column, queue.front());
        answer.firstAnswers += answered.trust == Trust::None ? 1 : 0;
        answered.isQueued = false;
        answered.isAnswered = isReadable;
        if (isReadable) {
            answer.keys.push_back(queue.front());
        } else {
            answered.trust = Trust::Unreadable;
            answered.epoch = epoch;
        }
        queue.pop_front();
    }

    answer.counts.reserve(found.counts.size());
    std::vector<Key> keys(m_joins.size());
    auto foundKey = found.keys.begin();
    for (const qint32 count : found.counts) {
        for (size_t index = 0; index < keys.size(); ++index, ++foundKey) {
            keys[index] = tableOf(index).learnSpelling(foundKey->spelling, foundKey->canonical);
        }
        answer.counts.emplace_back(rowOf(keys), count);
    }
    return answer;
}

RowSet::Answer RowSet::take(std::span<const KeyTable::Answer> counted)
{
    Answer answer{.column = 0, .started = PreciseTime::max(), .isInSnapshot = true};
    for (const auto &[key, count] : counted) {
        if (Group &answered = group(0, key); answered.trust == Trust::None && !answered.isAnswered) {
            answered.isAnswered = true;
            answer.keys.push_back(key);
            answer.counts.emplace_back(rowOf({&key, 1}), count.documents);
            answer.started = std::min(answer.started, count.started);
            answer.isInSnapshot &= count.isInSnapshot;
        }
    }
    return answer;
}

void RowSet::anchor(const Answer &answer, const Reader &reader)
{
    for (const Key key : answer.keys) {
        Group &answered = group(answer.column, key);
        const bool isQuiet = answer.isInSnapshot || std::max(answered.lastVisible, reader.seenFrom) < answer.started;
        const bool isShaken = !answer.isInSnapshot && reader.lastUnseen >= answer.started;
        if (answered.trust != Trust::Unsettled && answered.trust != Trust::Shaken) {
            answered.unsettledSince = unixTimeOf(reader.now);
        }
        answered.trust = !isQuiet ? Trust::Unsettled : isShaken ? Trust::Shaken : Trust::Settled;
        if (answered.trust != Trust::Settled) {
            m_columns[answer.column].unsettled.push_back(key);
        }
        answered.epoch = reader.epoch;
        answered.isAnswered = false;
        for (Row row = answered.first; row != noRow; row = nextInGroup(row, answer.column)) {
            cell(row, answer.column).base = -m_tallies[row].logged;
        }
    }
    for (const auto &[row, count] : answer.counts) {
        cell(row, answer.column).base += count;
    }
}

void RowSet::askForQuietGroups(const Reader &reader)
{
    if (std::max(reader.seenFrom, reader.lastUnseen) >= reader.now) {
        return;
    }
    for (size_t column = 0; column < m_columns.size(); ++column) {
        for (const Key key : std::exchange(m_columns[column].unsettled, {})) {
            if (group(column, key).lastVisible >= reader.now) {
                m_columns[column].unsettled.push_back(key);
            } else if (group(column, key).trust != Trust::Settled) {
                ask(column, key);
            }
        }
    }
}

void RowSet::askAgain(const Answer &answer)
{
    for (const Key key : answer.keys) {
        group(answer.column, key).isAnswered = false;
        ask(answer.column, key);
    }
}

} // namespace joinwatch
