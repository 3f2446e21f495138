#include "app/search/probe/sample_line.h"

namespace joinwatch {
namespace {

using namespace std::chrono_literals;

/// One change proves little. It takes this many to place the front, and as many rounds to believe that one stays
/// missing.
constexpr int several = 3;
constexpr double arrivalAgainstFront = 0.9;
/// Losses belong together while they are more than about one change in thirty.
constexpr double arrivalAgainstLosses = 1.0 / 30;
constexpr std::size_t bisectionWidth = 8;
constexpr std::size_t largePrime = 7919;
constexpr std::size_t mostConfirmations = 6;
constexpr std::chrono::hours lossesMatterFor{1};
constexpr std::chrono::minutes longOverdue{1};

/// The least time between two samples that are kept. Older ones only date a backlog, which needs fewer.
Milliseconds spacingAt(Milliseconds age)
{
    return age < 2min ? 0ms : age < 2h ? 900ms : 30s;
}

} // namespace

void SampleLine::add(const RowChange &change)
{
    m_new.push_back({.committed = change.committed, .change = std::make_unique<RowChange>(change)});
    // No round takes them while search is down.
    constexpr std::size_t mostUntaken = 50'000;
    if (m_new.size() >= mostUntaken) {
        takeNewSamples();
        thinOut(m_samples.back().committed);
    }
}

void SampleLine::forgetAnswers()
{
    for (Sample &sample : m_samples) {
        sample.state = State::Unseen;
        sample.misses = 0;
    }
    m_front = 0;
    m_hasAnswers = false;
}

void SampleLine::beginRound(PreciseTime now)
{
    if (m_round > 0) {
        const Place front = fit().front;
        // What was missing when it was last looked at has probably arrived, now that the front has passed it.
        for (Place place = m_front; place < front; ++place) {
            if (Sample &sample = m_samples[place]; sample.state == State::Waiting) {
                sample.state = sample.round == m_round ? State::Waiting : State::Unseen;
                sample.misses = sample.round == m_round ? 1 : 0;
            }
        }
        m_front = front;
    }
    takeNewSamples();
    constexpr int roundsBetweenThinning = 60;
    if (++m_round % roundsBetweenThinning == 0) {
        thinOut(now);
    }
    m_now = now;
    m_delay.reset();
}

void SampleLine::takeNewSamples()
{
    if (m_new.empty()) {
        return;
    }
    std::ranges::stable_sort(m_new, {}, &Sample::committed);
    // History that arrives late goes behind the front, unless nothing is known to have arrived there.
    if (m_front > 0) {
        m_front +=
            std::ranges::lower_bound(m_new, m_samples[m_front - 1].committed, {}, &Sample::committed) - m_new.begin();
    }
    const auto added =
        m_samples.insert(m_samples.end(), std::move_iterator(m_new.begin()), std::move_iterator(m_new.end()));
    if (added != m_samples.begin() && added->committed < std::prev(added)->committed) {
        std::ranges::inplace_merge(m_samples, added, {}, &Sample::committed);
    }
    m_new.clear();
}

void SampleLine::thinOut(PreciseTime now)
{
    constexpr std::chrono::hours oldestArrival{25};
    std::vector<Sample> kept;
    Place front = 0;
    for (Place place = 0; place < m_samples.size(); ++place) {
        Sample &sample = m_samples[place];
        const Milliseconds age = now - sample.committed;
        const bool isBehindFront = place < m_front;
        // The rows of one large transaction share their time, and are all wanted.
        const Milliseconds spacing = kept.empty() ? 0ms : sample.committed - kept.back().committed;
        bool isWanted = spacing == 0ms || spacing >= spacingAt(age) || place == m_front;
        if (isBehindFront && sample.state == State::Waiting) {
            isWanted = age < lossesMatterFor;
        }
        if (isWanted && sample.state != State::Unclear && !(isBehindFront && age > oldestArrival)) {
            kept.push_back(std::move(sample));
            front += isBehindFront ? 1 : 0;
        }
    }
    m_samples = std::move(kept);
    m_front = front;
}

bool SampleLine::isEvidence(Place place) const
{
    // Beyond the front, arrivals stay true while misses go out of date, so only one round's choice is a fair sample.
    const Sample &sample = m_samples[place];
    return (sample.state == State::Waiting || sample.state == State::Arrived)
           && (place < m_front || sample.round == m_round);
}

SampleLine::Fit SampleLine::fit() const
{
    const auto startOfMisses = [this](Place end, double weightOfArrival) {
        // No run of misses further back makes up for this many arrivals, so the rest need not be read.
        constexpr double hopeless = -30;
        Place best = end;
        double bestScore = 0;
        double score = 0;
        for (Place place = end; place-- > 0 && score > bestScore + hopeless;) {
            if (isEvidence(place)) {
                score += m_samples[place].state == State::Waiting ? 1 : -weightOfArrival;
                if (score > bestScore) {
                    best = place;
                    bestScore = score;
                }
            }
        }
        return best;
    };
    const Place front = startOfMisses(m_samples.size(), arrivalAgainstFront);
    return {front, startOfMisses(front, arrivalAgainstLosses)};
}

SampleLine::Place SampleLine::startOfUnknown(Place end) const
{
    while (end > 0 && !isEvidence(end - 1)) {
        --end;
    }
    return end;
}

void SampleLine::ask(Place place, std::vector<Place> &places)
{
    if (place >= m_samples.size()) {
        return;
    }
    Sample &sample = m_samples[place];
    if (sample.state == State::Arrived) {
        sample.round = m_round; // Its answer stands, and costs no look.
    } else if (sample.state != State::Unclear && sample.round != m_round && std::ranges::count(places, place) == 0) {
        places.push_back(place);
    }
}

std::vector<SampleLine::Place> SampleLine::questions()
{
    // Close to the old front and to the present first, then in growing steps from both.
    std::vector<Place> places;
    for (Place step = 0; m_front + step < m_samples.size(); step = step < several ? step + 1 : step * 4) {
        ask(m_front + step, places);
        ask(m_samples.size() - 1 - step, places);
    }
    // Those at the old front were picked for being missing, so others, that differ each round, must outvote them.
    const std::size_t beyond = m_samples.size() - m_front;
    for (std::size_t part = 0; part < bisectionWidth; ++part) {
        ask(m_front + (part * beyond + m_round * largePrime % std::max<std::size_t>(beyond, 1)) / bisectionWidth,
            places);
    }
    if (!places.empty()) {
        return places;
    }

    const Fit fitted = fit();
    for (const Place end : {fitted.front, fitted.passedOver}) {
        std::vector<Place> unknown;
        for (Place place = startOfUnknown(end); place < end; ++place) {
            if (m_samples[place].state != State::Unclear) {
                unknown.push_back(place);
            }
        }
        const std::size_t count = std::min(unknown.size(), bisectionWidth);
        for (std::size_t part = 0; part < count; ++part) {
            ask(unknown[(2 * part + 1) * unknown.size() / (2 * count)], places);
        }
        // The changes next to an edge are its witnesses.
        for (Place step = 0; step < several && unknown.empty(); ++step) {
            ask(end + step, places);
            ask(end - 1 - step, places);
        }
    }
    std::size_t confirmations = 0;
    for (Place place = fitted.front; place-- > 0 && m_now - m_samples[place].committed < lossesMatterFor;) {
        const Sample &sample = m_samples[place];
        const bool isInDoubt = sample.state == State::Waiting && sample.misses < several;
        if ((isInDoubt || sample.round == m_round) && sample.state == State::Waiting
            && ++confirmations <= mostConfirmations) {
            ask(place, places);
        }
    }
    return places;
}

std::vector<SampleLine::Place> SampleLine::spareQuestions(std::size_t most) const
{
    constexpr Seconds betweenLooksAtALoss{5};
    std::vector<Place> losses;
    std::vector<Place> unseen;
    for (Place place = fit().front; place-- > 0 && m_now - m_samples[place].committed < lossesMatterFor;) {
        const Sample &sample = m_samples[place];
        if (sample.state == State::Unseen) {
            unseen.push_back(place);
        } else if (sample.state == State::Waiting && m_now - sample.lookedAt >= betweenLooksAtALoss) {
            losses.push_back(place);
        }
    }
    std::ranges::sort(losses, {}, [this](Place place) { return m_samples[place].lookedAt; });
    losses.resize(std::min(losses.size(), unseen.empty() ? most : most / 2));

    // Squares spread the rest over the whole hour, and most densely over its end.
    std::vector<Place> places = losses;
    const std::size_t count = std::min(unseen.size(), most - places.size());
    for (std::size_t part = 0; part < count; ++part) {
        places.push_back(unseen[part + (unseen.size() - count) * part * part / (count * count)]);
    }
    return places;
}

void SampleLine::answer(Place place, Arrival arrival, PreciseTime now)
{
    Sample &sample = m_samples[place];
    if (arrival == Arrival::Arrived) {
        // An old change that is found present says nothing of how long it took.
        const Milliseconds delay = now - sample.committed;
        const Milliseconds doubt = sample.misses > 0 ? now - sample.lookedAt : delay;
        if (place >= m_front && doubt <= std::max<Milliseconds>(5s, delay / 10)) {
            m_delay = std::max(m_delay.value_or(0ms), delay);
        }
        sample.state = State::Arrived;
    } else if (arrival == Arrival::Waiting) {
        sample.state = State::Waiting;
        ++sample.misses;
    } else {
        sample.state = State::Unclear;
    }
    m_hasAnswers = m_hasAnswers || arrival != Arrival::Unclear;
    sample.round = m_round;
    sample.lookedAt = now;
}

std::optional<JoinReading> SampleLine::reading(Time time)
{
    const Fit fitted = fit();
    const auto isOpen = [](const Sample &sample) {
        return sample.state == State::Unseen || sample.state == State::Waiting;
    };
    const auto unknown = std::span(m_samples).first(fitted.front).subspan(startOfUnknown(fitted.front));
    // With a small budget a round can end early. A front that is known to a tenth of its age is good enough.
    const auto firstOpen = std::ranges::find_if(unknown, isOpen);
    const PreciseTime front = fitted.front < m_samples.size() ? m_samples[fitted.front].committed : m_now;
    if (firstOpen != unknown.end() && front - firstOpen->committed > std::max<Milliseconds>(2s, (m_now - front) / 10)) {
        return std::nullopt;
    }

    JoinReading reading{.time = time, .delay = m_delay};
    int overtaking = 0;
    for (Place place = m_samples.size(); place-- > 0;) {
        const Sample &sample = m_samples[place];
        const auto witness = [&](JoinReading::Witnesses &witnesses) {
            witnesses = {witnesses.count + 1, std::max<Milliseconds>(time - sample.committed, 0ms)};
        };
        const bool isRecent = time - sample.committed < lossesMatterFor;
        if (place < fitted.passedOver && !isRecent && reading.arrived.count == several) {
            break;
        }
        if (!isEvidence(place)) {
            continue;
        }
        if (sample.state == State::Arrived) {
            if (place < fitted.front && reading.arrived.count < several) {
                witness(reading.arrived);
            }
            overtaking += place >= fitted.passedOver && place < fitted.front ? 1 : 0;
        } else if (place >= fitted.front) {
            witness(reading.waiting);
        } else if (place < m_front && sample.misses >= several && isRecent) {
            witness(place >= fitted.passedOver ? reading.passedOver : reading.lost);
        }
    }
    if (const int missing = reading.passedOver.count; missing > 0) {
        reading.passedOverPercent = 100 * missing / (missing + overtaking);
    }
    return reading;
}

bool SampleLine::suspectsALoss() const
{
    const auto behindFront = std::span(m_samples).first(fit().front);
    return std::ranges::any_of(behindFront, [this](const Sample &sample) {
        return sample.state == State::Waiting && sample.misses < several && m_now - sample.committed > longOverdue;
    });
}

} // namespace joinwatch
