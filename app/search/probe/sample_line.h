#pragma once

#include "app/search/probe/freshness_probe.h"

namespace joinwatch {

/// The sampled changes of one join in the order of their commits, and where among them the sync has got to.
///
/// Neither answer is proof. A sync that re-reads rows shows some changes early, and any sync can lose one. So the front
/// is fitted: it is the place after which missing changes most outweigh those that have arrived.
class SampleLine
{
public:
    using Place = std::size_t;

    void add(const RowChange &change);
    void forgetAnswers();

    /// Places are valid from one call of this to the next.
    void beginRound(PreciseTime now);
    /// What must be looked at before this round's reading can be trusted, most telling first.
    std::vector<Place> questions();
    /// Changes behind the front that are worth a look when there is room, since any of them may be lost.
    std::vector<Place> spareQuestions(std::size_t most) const;
    const RowChange &changeAt(Place place) const { return *m_samples[place].change; }
    void answer(Place place, Arrival arrival, PreciseTime now);

    bool hasAnswers() const { return m_hasAnswers; }
    /// Unset until the changes on both sides of the front have been looked at in this round.
    std::optional<JoinReading> reading(Time time);
    /// An old change behind the front is missing, but has not been for long enough to be in a reading.
    bool suspectsALoss() const;

private:
    enum class State : quint8 { Unseen, Waiting, Arrived, Unclear };

    struct Sample
    {
        PreciseTime committed;
        State state = State::Unseen;
        int misses = 0; ///< Rounds in which it was found waiting, since the front passed it if that has.
        int round = 0;  ///< The last in which it was chosen.
        PreciseTime lookedAt;
        std::unique_ptr<RowChange> change;
    };

    struct Fit
    {
        Place front = 0;
        Place passedOver = 0; ///< Where losses become frequent. Equals `front` if they do not.
    };

    void takeNewSamples();
    void thinOut(PreciseTime now);
    bool isEvidence(Place place) const;
    Fit fit() const;
    /// The places just before `end` that say nothing yet.
    Place startOfUnknown(Place end) const;
    void ask(Place place, std::vector<Place> &places);

    std::vector<Sample> m_samples;
    std::vector<Sample> m_new;
    Place m_front = 0; ///< As the last round left it.
    int m_round = 0;
    PreciseTime m_now;
    bool m_hasAnswers = false;
    std::optional<Milliseconds> m_delay;
};

} // namespace joinwatch
