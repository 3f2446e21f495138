#include "app/counting/key_table.h"

#include <ranges>

namespace joinwatch {
namespace {

constexpr Seconds leastTimeBetweenLookUps{2};
/// Writes that bypass the binlog leave no trace, so even a settled N is read again after a while.
constexpr Seconds answerLifetime{600};

Seconds ageOfAnswer(const KeyTable::State &state, PreciseTime now)
{
    return std::chrono::abs(secondOf(now) - Time(Seconds(state.askedAt)));
}

} // namespace

quint32 unixTimeOf(PreciseTime time)
{
    return static_cast<quint32>(secondOf(time).time_since_epoch().count());
}

KeyTable::KeyTable(bool spellingsAreCanonical, PreciseTime seenFrom)
    : m_isLocal(spellingsAreCanonical)
    , m_seenFrom(seenFrom)
{}

KeyTable::Key KeyTable::keyOfCanonical(Bytes canonical)
{
    const Key key = m_canonical.add(canonical);
    if (key == m_states.size()) {
        m_states.emplace_back();
        m_moves.addKey();
        if (m_pass) {
            takeFromPass(key);
        }
    }
    return key;
}

KeyTable::Key KeyTable::learnSpelling(Bytes spelling, Bytes canonical)
{
    if (m_isLocal) {
        return keyOfCanonical(spelling);
    }
    const quint32 id = m_spellings.add(spelling);
    m_keyOfSpelling.resize(m_spellings.size());
    const Key key = m_keyOfSpelling[id] = keyOfCanonical(canonical);
    const bool isSpelt = m_keyOfSpelling[m_states[key].spelling] == key;
    if (!isSpelt) {
        m_states[key].spelling = id;
    }
    return key;
}

std::optional<KeyTable::Key> KeyTable::keyOf(Bytes spelling)
{
    if (m_isLocal) {
        return keyOfCanonical(spelling);
    }
    const std::optional<quint32> id = m_spellings.find(spelling);
    return id ? std::optional(m_keyOfSpelling[*id]) : std::nullopt;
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

void KeyTable::addDrift(LogEnd end, qint64 documents, PreciseTime visible)
{
    m_drift.add(end, documents);
    m_lastDrift = std::max(m_lastDrift, visible);
    if (end == LogEnd::Later) {
        // No answer from now on can settle the changes that these were to be asked again for.
        for (const Key key : std::exchange(m_unsettled, {})) {
            m_states[key].isAsked = false;
        }
    }
}

void KeyTable::endStretch(PreciseTime seenFrom)
{
    m_moves.endStretch();
    m_drift.endStretch();
    if (seenFrom < m_seenFrom) {
        // A pass that began before the moves were being read may turn out to have been undisturbed.
        m_isPassAnchored &= m_isPassUndisturbed;
        m_seenFrom = seenFrom;
    }
}

bool KeyTable::isQuiet(Key key, PreciseTime at) const
{
    return std::max({m_moves[key].lastVisible, m_lastDrift, m_seenFrom}) < at;
}

void KeyTable::want(Key key, LogEnd end, PreciseTime now)
{
    State &state = m_states[key];
    if (state.isAsked) {
        return;
    }
    if (state.trust == Trust::None) {
        state.isAsked = true;
        m_queue.push_back(key);
    } else if (state.drift != m_drift.later) {
        state.isAsked = end == LogEnd::Later;
        if (state.isAsked) {
            m_outdated.push_back(key);
        }
    } else if (state.trust == Trust::Unsettled || (end == LogEnd::Later && ageOfAnswer(state, now) > answerLifetime)) {
        state.isAsked = true;
        m_unsettled.push_back(key);
    }
}

void KeyTable::queueDueKeys(PreciseTime now)
{
    const auto queueIf = [this](std::vector<Key> &waiting, const auto &isDue) {
        std::ranges::copy_if(waiting, std::back_inserter(m_queue), isDue);
        std::erase_if(waiting, isDue);
    };
    queueIf(m_unsettled, [&](Key key) { return isQuiet(key, now); });
    queueIf(m_outdated,
            [&](Key key) { return isQuiet(key, now) || ageOfAnswer(m_states[key], now) >= leastTimeBetweenLookUps; });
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

void KeyTable::noteAnswer(Key key, qint32 documents, PreciseTime now)
{
    m_states[key].counted = documents;
    m_states[key].askedAt = unixTimeOf(now);
}

void KeyTable::setBase(Key key, qint32 documents, qint64 drift, bool isCertain)
{
    if (isExact(key) && !isCertain) {
        return;
    }
    State &state = m_states[key];
    state.base = documents - m_moves[key].sum.later;
    state.drift = drift;
    state.trust = isCertain ? Trust::Settled : Trust::Unsettled;
}

void KeyTable::anchor(Key key, const CountedKeys::Count &count)
{
    setBase(key, count.documents, m_drift.later, count.isInSnapshot || isQuiet(key, count.started));
    m_states[key].isAsked = !isExact(key);
    if (m_states[key].isAsked) {
        m_unsettled.push_back(key);
    }
}

void KeyTable::adopt(std::shared_ptr<const FullPass> pass, bool readerHasPassedIt)
{
    m_pass = std::move(pass);
    m_isPassAnchored = readerHasPassedIt;
    m_passDrift = m_drift.later;
    m_isPassUndisturbed = m_pass->isSnapshot || std::max(m_lastDrift, m_seenFrom) < m_pass->started;
    for (Key key = 0; key < m_states.size(); ++key) {
        takeFromPass(key);
    }
}

void KeyTable::takeFromPass(Key key)
{
    const std::optional<qint32> documents = m_pass->find(m_canonical[key]);
    if (!documents) {
        return;
    }
    noteAnswer(key, *documents, m_pass->started);
    if (m_isPassAnchored) {
        const bool isQuietKey = m_pass->isSnapshot || m_moves[key].lastVisible < m_pass->started;
        setBase(key, *documents, m_passDrift, m_isPassUndisturbed && isQuietKey);
    }
}

} // namespace joinwatch
