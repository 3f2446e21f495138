#include "models/analysis/replay.h"

#include <cmath>

namespace joinwatch {
namespace {

/// Less than this of a document is what rounding leaves.
constexpr double residue = 0.01;
constexpr double endless = std::numeric_limits<double>::infinity();

/// What measurement allows to have been done by the end of one second.
struct Bounds
{
    BySide<double> most{endless, endless};
    double leastInAll = 0;
};

BySide<double> leastDone(const Asked &asked, const Evidence::Second &second)
{
    return {asked.documents.primary[second.doneBefore.primary], asked.documents.secondary[second.doneBefore.secondary]};
}

/// Works backwards, since what is known of one moment also bounds those before it.
std::vector<Bounds> boundsOf(const Asked &asked, const Evidence &evidence, FractionalSeconds refreshInterval)
{
    std::vector<Bounds> bounds(evidence.seconds.size());
    const int unrefreshed = static_cast<int>(std::ceil(refreshInterval.count()));
    Bounds later;
    for (int second = std::ssize(bounds) - 1; second >= 0; --second) {
        const Evidence::Second &now = evidence.seconds[second];
        if (now.showsAQueueAt(second)) {
            // Searches miss what was written since the last refresh.
            double unseen = 0;
            for (int earlier = std::max(0, second + 1 - unrefreshed); earlier <= second; ++earlier) {
                unseen += evidence.seconds[earlier].written;
            }
            for (const Side side : bothSides) {
                if (const int waitingIn = now.waitingIn[side]; waitingIn <= second) {
                    const Curve &curve = asked.documents[side];
                    const double seen = std::max(curve.between(0, waitingIn), curve.between(0, waitingIn + 1) - 1);
                    // Writes can be repeats, so they never explain away a change that has waited through several
                    // refreshes.
                    const double rest = second - waitingIn > 2 * unrefreshed ? (curve[second + 1] - seen) / 2 : unseen;
                    const double overtaking = (1 - now.waitingShare[side]) * (curve[second + 1] - seen);
                    later.most[side] = std::min(later.most[side], seen + std::max(overtaking, std::min(unseen, rest)));
                }
            }
        }
        const double atMost = std::min(later.most.primary, asked.documents.primary[second + 1])
                              + std::min(later.most.secondary, asked.documents.secondary[second + 1]);
        later.leastInAll = std::min(std::max(later.leastInAll, leastDone(asked, now).sum()), atMost);
        bounds[second] = later;
        later.leastInAll = now.isCounted ? later.leastInAll - now.written : 0;
    }
    return bounds;
}

class Replayer
{
public:
    Replayer(const Asked &asked, const Evidence &evidence, const Model &model, FractionalSeconds refreshInterval)
        : m_asked(asked)
        , m_evidence(evidence)
        , m_model(model)
        , m_bounds(boundsOf(asked, evidence, refreshInterval))
        , m_released(asked.length() + 1)
        , m_limits(model.limits.at(asked.range.from))
    {}

    Replay run()
    {
        m_replay.range = m_asked.range;
        m_replay.points.reserve(m_asked.length());
        auto nextLimits =
            std::ranges::upper_bound(m_model.limits.earlier, m_asked.range.from, {}, &EarlierLimits::until);
        for (int second = 0; second < m_asked.length(); ++second) {
            for (; nextLimits != m_model.limits.earlier.end() && nextLimits->until <= m_asked.timeOf(second);
                 ++nextLimits) {
                m_limits = m_model.limits.at(nextLimits->until);
            }
            step(second);
        }
        const int end = m_asked.length();
        m_replay.stages = {.rows = m_asked.rows[end] - m_asked.rows.at(m_read),
                           .bytes = m_asked.bytes[end] - m_asked.bytes.at(m_read),
                           .unreadPrimary = m_asked.documents.primary[end] - m_released[end].primary,
                           .unreleased = m_asked.documents.secondary[end] - m_released[end].secondary,
                           .atTheWriter = m_released[end].sum() - m_done};
        return std::move(m_replay);
    }

private:
    void step(int second)
    {
        static const Evidence::Second noEvidence;
        static const Bounds noBounds;
        const Evidence::Second &now = m_bounds.empty() ? noEvidence : m_evidence.seconds[second];
        const Bounds &bounds = m_bounds.empty() ? noBounds : m_bounds[second];
        const BySide<double> asked{m_asked.documents.primary[second + 1], m_asked.documents.secondary[second + 1]};
        const BySide<double> most{std::min(asked.primary, bounds.most.primary),
                                  std::min(asked.secondary, bounds.most.secondary)};
        const bool timePasses = m_asked.skipped.empty() || m_asked.timeBetween(second, second + 1) > 0;

        BySide<double> &released = m_released[second + 1] = timePasses ? release(second, now) : m_released[second];
        double done = m_done + now.written;
        if (!now.isCounted && timePasses) {
            const double passable =
                std::min(released.primary, most.primary) + std::min(released.secondary, most.secondary);
            done = std::max(done, std::min(passable, m_done + m_model.capacity.value_or(endless)));
        }
        done = std::min(std::max(done, bounds.leastInAll), most.sum());
        if (done > m_done + residue || done > asked.sum() - residue || !timePasses) {
            m_replay.lastProgress = second;
        }
        m_done = done;

        BacklogPoint point{.measuredDelay = now.delay,
                           .lostFor = now.lostFor,
                           .isKnown = m_model.capacity || now.isProbed || now.showsAQueueAt(second)};
        const BySide<double> least = leastDone(m_asked, now);
        catchUpWithMeasurement(released, least, most, second);
        if (m_done > asked.sum() - residue) {
            point.isIdle = m_read >= second + 1;
            m_writtenUpTo = second + 1;
            m_oldest = {second + 1, second + 1};
        } else {
            m_replay.filledTheWriter = m_replay.filledTheWriter || m_done < released.sum() - residue;
            addQueues(point, asked, shareOut(least, most, second), second);
            // Counts alone leave a few seconds' worth undecided, and only a longer queue is sure to be one.
            point.isKnown =
                point.isKnown
                || (now.isCounted
                    && (point.delay.max() > 5 || m_replay.points.empty() || m_replay.points.back().isKnown));
        }
        m_replay.points.push_back(point);
    }

    /// What the first two stages have let through by the end of this second.
    BySide<double> release(int second, const Evidence::Second &now)
    {
        const int end = second + 1;
        const BySide<double> &before = m_released[second];
        if (!m_limits.enforced) {
            m_read = end;
            return {m_asked.documents.primary[end], m_asked.documents.secondary[end]};
        }
        const int from = static_cast<int>(m_read);
        m_read =
            std::min(m_asked.rows.positionOf(m_asked.rows.at(m_read) + m_limits.combinedTps, from, end),
                     m_asked.bytes.positionOf(m_asked.bytes.at(m_read) + m_limits.sourceBytesPerSecond, from, end));
        m_read = std::max<double>(m_read, now.doneBefore.primary);
        const double triggered =
            std::min(m_asked.documents.secondary.at(m_read), before.secondary + m_limits.triggeredTps);
        return {std::max(before.primary, m_asked.documents.primary.at(m_read)), std::max(before.secondary, triggered)};
    }

    /// What is measured to be done has passed every stage, whatever the limits say.
    void catchUpWithMeasurement(BySide<double> &released, const BySide<double> &least, const BySide<double> &most,
                                int second)
    {
        const double before = released.sum();
        for (const Side side : bothSides) {
            released[side] = std::max(released[side], least[side]);
        }
        for (const Side side : bothSides) {
            const double passable =
                std::min(released.primary, most.primary) + std::min(released.secondary, most.secondary);
            released[side] += std::clamp(m_done - passable, 0.0, std::max(0.0, most[side] - released[side]));
        }
        // The lead fades, so that the jitter of polls never adds up to one.
        m_lead = 0.9 * m_lead + released.sum() - before;
        if (m_lead > 3 * m_limits.triggeredTps) {
            m_replay.lastAheadOfModel = second;
        }
    }

    /// How much of what is done belongs to each side: the writer takes both in the order of their release.
    BySide<double> shareOut(const BySide<double> &least, const BySide<double> &most, int second)
    {
        const auto doneAt = [&](int position) {
            return BySide<double>{std::min(std::max(m_released[position].primary, least.primary), most.primary),
                                  std::min(std::max(m_released[position].secondary, least.secondary), most.secondary)};
        };
        int &position = m_writtenUpTo;
        position = std::min(position, second);
        while (position > 0 && doneAt(position).sum() > m_done) {
            --position;
        }
        while (position < second && doneAt(position + 1).sum() <= m_done) {
            ++position;
        }
        const BySide<double> low = doneAt(position);
        const BySide<double> high = doneAt(position + 1);
        const double share =
            high.sum() > low.sum() ? std::clamp((m_done - low.sum()) / (high.sum() - low.sum()), 0.0, 1.0) : 0;
        return {std::lerp(low.primary, high.primary, share), std::lerp(low.secondary, high.secondary, share)};
    }

    void addQueues(BacklogPoint &point, const BySide<double> &asked, const BySide<double> &done, int second)
    {
        for (const Side side : bothSides) {
            m_oldest[side] =
                static_cast<int>(m_asked.documents[side].positionOf(done[side] + residue, m_oldest[side], second + 1));
            if (m_oldest[side] <= second) {
                point.documents[side] = asked[side] - done[side];
                point.delay[side] = static_cast<float>(m_asked.timeBetween(m_oldest[side], second + 1));
            }
        }
    }

    const Asked &m_asked;
    const Evidence &m_evidence;
    const Model &m_model;
    const std::vector<Bounds> m_bounds;
    std::vector<BySide<double>> m_released; ///< Running totals, by position.
    Limits m_limits;
    double m_read = 0; ///< The position up to which the source has been read.
    double m_done = 0;
    double m_lead = 0; ///< Of measurement over the model, lately.
    int m_writtenUpTo = 0;
    BySide<int> m_oldest;
    Replay m_replay;
};

} // namespace

std::span<const BacklogPoint> Replay::within(TimeRange seconds) const
{
    seconds = overlap(seconds, range);
    return seconds.isEmpty() ? std::span<const BacklogPoint>() : std::span(at(seconds.from), seconds.length().count());
}

const BacklogPoint *Replay::deepestIn(TimeRange seconds) const
{
    const auto some = within(seconds);
    const auto deepest = std::ranges::max_element(
        some, {}, [](const BacklogPoint &point) { return point.isKnown ? point.documents.sum() : -1; });
    return deepest != some.end() && deepest->isKnown ? &*deepest : nullptr;
}

Replay replayOf(const Asked &asked, const Evidence &evidence, const Model &model, FractionalSeconds refreshInterval)
{
    return Replayer(asked, evidence, model, refreshInterval).run();
}

} // namespace joinwatch
