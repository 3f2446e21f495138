#include "app/fanout/key_table.h"

#include <ranges>

namespace joinwatch {
namespace {

constexpr Seconds leastTimeBetweenLookUps{2};
/// Writes that bypass the binlog leave no trace, so even a settled N is read again after a while.
constexpr Seconds answerLifetime{600};

Seconds ageOfAnswer(const KeyTable::State &state, PreciseTime now)
{
    return secondOf(now) - Time(Seconds(state.askedAt));
}

} // namespace

KeyTable::KeyTable(bool spellingsAreCanonical, PreciseTime seenFrom)
    : m_isLocal(spellingsAreCanonical)
    , m_lastBreak(seenFrom)
{}

KeyTable::Key KeyTable::keyOfCanonical(Bytes canonical)
{
    const Key key = m_canonical.add(canonical);
    if (key == m_states.size()) {
        m_states.emplace_back();
        if (m_pass) {
            takeFromPass(key);
        }
    }
    return key;
}

void KeyTable::learnSpelling(Bytes spelling, Bytes canonical)
{
    const quint32 id = m_spellings.add(spelling);
    m_keyOfSpelling.resize(m_spellings.size());
    const Key key = m_keyOfSpelling[id] = keyOfCanonical(canonical);
    const bool isSpelt = m_keyOfSpelling[m_states[key].spelling] == key;
    if (!isSpelt) {
        m_states[key].spelling = id;
    }
}

std::optional<KeyTable::Key> KeyTable::keyOf(Bytes spelling)
{
    return m_isLocal ? keyOfCanonical(spelling) : findSpelling(spelling);
}

std::optional<KeyTable::Key> KeyTable::keyOfRow(Bytes spelling)
{
    if (m_isLocal) {
        return keyOfCanonical(spelling);
    }
    const std::optional<quint32> id = m_spellings.find(spelling);
    if (!id) {
        return std::nullopt;
    }
    m_states[m_keyOfSpelling[*id]].spelling = *id;
    return m_keyOfSpelling[*id];
}

std::optional<KeyTable::Key> KeyTable::findSpelling(Bytes spelling) const
{
    if (m_isLocal) {
        return m_canonical.find(spelling);
    }
    const std::optional<quint32> id = m_spellings.find(spelling);
    return id ? std::optional(m_keyOfSpelling[*id]) : std::nullopt;
}

void KeyTable::breakEpoch(PreciseTime visible)
{
    ++m_epoch;
    m_lastBreak = std::max(m_lastBreak, visible);
}

void KeyTable::move(Key key, int rows, PreciseTime visible)
{
    State &state = m_states[key];
    state.moved += rows;
    state.lastMove = std::max(state.lastMove, visible);
}

void KeyTable::want(Key key, PreciseTime now)
{
    State &state = m_states[key];
    if (state.isQueued || state.trust == Trust::Answered) {
        return;
    }
    if (state.trust == Trust::Unasked) {
        state.isQueued = true;
        m_queue.push_back(key);
    } else if (!isExact(key) || ageOfAnswer(state, now) > answerLifetime) {
        state.isQueued = true;
        m_waiting.push_back(key);
    }
}

void KeyTable::queueDueKeys(PreciseTime now)
{
    std::erase_if(m_waiting, [&](Key key) {
        const State &state = m_states[key];
        const bool isOutdated = state.epoch != m_epoch && ageOfAnswer(state, now) >= leastTimeBetweenLookUps;
        if (!isOutdated && !isQuiet(key, now)) {
            return false;
        }
        m_queue.push_back(key);
        return true;
    });
}

void KeyTable::sortQueue()
{
    constexpr ptrdiff_t mostSorted = 100'000;
    if (!m_isLocal) {
        return;
    }
    std::vector<std::pair<quint64, Key>> byValue;
    for (const Key key : m_queue | std::views::take(mostSorted)) {
        byValue.emplace_back(littleEndian(m_canonical[key].substr(1, sizeof(quint64))), key);
    }
    std::ranges::sort(byValue);
    std::ranges::copy(byValue | std::views::values, m_queue.begin());
}

void KeyTable::postpone(Key key, PreciseTime until)
{
    m_states[key].lastMove = until;
    m_states[key].askedAt = static_cast<quint32>(secondOf(until).time_since_epoch().count());
    m_waiting.push_back(key);
}

void KeyTable::anchor(Key key, qint32 counted)
{
    State &state = m_states[key];
    state.base = counted - state.moved;
    state.epoch = m_epoch;
}

void KeyTable::settle(Key key, bool isCertain)
{
    State &state = m_states[key];
    state.trust = isCertain ? Trust::Settled : Trust::Unsettled;
    if (!isExact(key) && !std::exchange(state.isQueued, true)) {
        m_waiting.push_back(key);
    }
}

void KeyTable::adopt(std::shared_ptr<const FullPass> pass, bool readerHasPassedIt)
{
    m_pass = std::move(pass);
    m_isPassAnchored = readerHasPassedIt;
    m_passEpoch = m_epoch;
    m_isPassUnbroken = m_lastBreak < m_pass->started;
    for (Key key = 0; key < m_states.size(); ++key) {
        takeFromPass(key);
    }
}

void KeyTable::takeFromPass(Key key)
{
    const std::optional<quint32> found = m_pass->keys.find(m_canonical[key]);
    State &state = m_states[key];
    const bool isCertain = m_isPassAnchored && m_isPassUnbroken && state.lastMove < m_pass->started;
    if ((!found && !m_pass->isComplete) || (isExact(key) && !isCertain)) {
        return;
    }
    state.counted = found ? m_pass->counts[*found] : 0;
    if (m_isPassAnchored) {
        state.base = state.counted - state.moved;
        state.epoch = m_passEpoch;
        state.trust = isCertain ? Trust::Settled : Trust::Unsettled;
    }
}

} // namespace joinwatch
