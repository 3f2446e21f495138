#include "app/fanout/answer_board.h"

#include <ranges>

namespace joinwatch {
namespace {

/// A pipeline that wants the same keys has read them in the same batch, so it comes for them within a turn or two.
constexpr Seconds roundLifetime{2};
constexpr Seconds slownessLifetime{2};

} // namespace

void AnswerBoard::post(const Question &question, const CountedKeys &counted, Bookmark &poster)
{
    if (counted.isEmpty()) {
        return;
    }
    forgetOldRounds();
    Round &round = m_rounds.emplace_back(Round{m_posted, SteadyClock::now(), counted.position});
    for (const CountedKeys::Count &count : counted.counts) {
        const WantedKey &key = question.keys[count.wanted];
        round.counts[question.signaturesByRole[key.role]].emplace(key.canonical, count);
    }
    for (size_t index = 0; index < counted.rows.size(); ++index) {
        if (const FoundRows &found = counted.rows[index]; !found.isReadable.empty()) {
            const auto answered = std::span(question.rows[index].spellings).first(found.isReadable.size());
            round.rows[question.signaturesOfRows[index]] = {{answered.begin(), answered.end()}, found};
        }
    }
    poster.nextRound += hasNewsFor(poster) ? 0 : 1;
    ++m_posted;
}

CountedKeys AnswerBoard::take(const Question &question, LogPosition read, Bookmark &reader)
{
    forgetOldRounds();
    for (const Round &round : m_rounds) {
        if (round.number < reader.nextRound) {
            continue;
        }
        if (CountedKeys counted = answersIn(round, question, read); !counted.isEmpty()) {
            reader.nextRound = round.number + 1;
            return counted;
        }
    }
    reader = end();
    return {};
}

CountedKeys AnswerBoard::answersIn(const Round &round, const Question &question, LogPosition read)
{
    // A snapshot is exact only for a reader that can still stop at its position.
    const bool isAhead = round.position >= read;
    CountedKeys counted{.rows = std::vector<FoundRows>(question.rows.size()), .position = round.position};

    std::vector<const absl::flat_hash_map<std::string, CountedKeys::Count> *> countsByRole;
    for (const QByteArray &signature : question.signaturesByRole) {
        const auto counts = round.counts.find(signature);
        countsByRole.push_back(counts == round.counts.end() ? nullptr : &counts->second);
    }
    for (size_t index = 0; index < question.keys.size(); ++index) {
        const WantedKey &key = question.keys[index];
        if (const auto *counts = countsByRole[key.role]) {
            const auto found = counts->find(absl::string_view(key.canonical.data(), key.canonical.size()));
            if (found != counts->end()) {
                const CountedKeys::Count &count = found->second;
                counted.counts.push_back({index, count.documents, count.started, count.isInSnapshot && isAhead});
            }
        }
    }
    for (size_t index = 0; index < question.rows.size(); ++index) {
        const auto rows = round.rows.find(question.signaturesOfRows[index]);
        if (rows != round.rows.end()
            && std::ranges::equal(rows->second.spellings,
                                  question.rows[index].spellings | std::views::take(rows->second.spellings.size()))) {
            counted.rows[index] = rows->second.found;
            counted.rows[index].isInSnapshot &= isAhead;
        }
    }
    return counted;
}

void AnswerBoard::forgetOldRounds()
{
    const SteadyClock::time_point oldest = SteadyClock::now() - roundLifetime;
    while (!m_rounds.empty() && m_rounds.front().posted < oldest) {
        m_rounds.pop_front();
    }
}

void AnswerBoard::noteSlow(const QByteArray &table)
{
    m_slowUntil[table] = SteadyClock::now() + slownessLifetime;
}

bool AnswerBoard::isSlow(const QByteArray &table) const
{
    const auto until = m_slowUntil.find(table);
    return until != m_slowUntil.end() && SteadyClock::now() < until->second;
}

} // namespace joinwatch
