#include "models/plan/change_plan.h"

#include "models/analysis/moment.h"
#include "models/core/joining.h"
#include "models/core/text.h"

#include <cmath>

namespace joinwatch {
namespace {

/// Of what the load leaves free. A script runs unattended, and cannot slow down when the other load swells, when that
/// changes a large key, or when one partition of the sync gets more than its share.
constexpr double scriptShare = 0.77;
/// At the script's pace.
constexpr FractionalSeconds chunkLength{1};
constexpr qint64 mostScriptBytes = 200'000'000;

FractionalSeconds pacedTimeFor(const Load &work, const SyncState &sync)
{
    return sync.timeFor(work) / scriptShare;
}

std::vector<Chunk> chunksOf(const Price &price, const SyncState &sync)
{
    std::vector<Chunk> chunks(1);
    for (size_t index = 0; index < price.runs.size(); ++index) {
        const RowRun &run = price.runs[index];
        Load together = chunks.back().work;
        together += run.work;
        if (index > 0 && pacedTimeFor(together, sync) > chunkLength) {
            chunks.push_back({{}, index});
        }
        chunks.back().work += run.work;
        chunks.back().rows += run.rows;
        chunks.back().endRun = index + 1;
    }
    return chunks;
}

/// Each chunk starts when the one before has had its time. Under enforced limits the judging period that ends with it
/// must keep to the pace too, so a large chunk, which is a single row, has a pause on both sides. Returns the end.
FractionalSeconds schedule(std::vector<Chunk> &chunks, const SyncState &sync, const Limits &limits,
                           FractionalSeconds start)
{
    FractionalSeconds inPeriod{};
    auto oldest = chunks.begin();
    for (auto chunk = chunks.begin(); chunk != chunks.end(); ++chunk) {
        const FractionalSeconds length = pacedTimeFor(chunk->work, sync);
        for (inPeriod += length; limits.enforced && inPeriod > judgingPeriod && oldest != chunk; ++oldest) {
            start = std::max(start, oldest->after + judgingPeriod);
            inPeriod -= pacedTimeFor(oldest->work, sync);
        }
        chunk->after = start;
        start += length;
    }
    return start;
}

void addPacing(ChangePlan &plan, const SyncState &sync, FractionalSeconds start)
{
    PacedChange paced{chunksOf(*plan.price, sync)};
    const Splitting &splitting = plan.price->splitting;
    if (std::ssize(paced.chunks) * (splitting.head.size() + splitting.condition.size()) > mostScriptBytes) {
        plan.whyNotPaced = Text::tr("Each chunk repeats the statement, so the script would be over %1 MB. Put the long "
                                    "list into a table, and join that.")
                               .arg(mostScriptBytes / 1'000'000);
        return;
    }
    paced.duration = schedule(paced.chunks, sync, plan.limits, start);
    paced.outlook = sync.outlookWith(std::vector<Commit>(paced.chunks.begin(), paced.chunks.end()));
    plan.paced = std::move(paced);
}

Outlook outlookAtOnce(const SyncState &sync, const Load &work)
{
    return sync.outlookWith(std::array{Commit{.work = work}});
}

/// A sync of unknown speed has still been seen to keep up with the present load.
bool isBeyondWhatWasSeen(const ChangePlan &plan)
{
    const double seenSpeed = std::max(documentsOf(plan.load.value_or(Load())), 1.0);
    return !plan.isSpeedKnown() && documentsOf(plan.price->work) > seenSpeed * plan.limits.delayWarningSeconds;
}

} // namespace

ChangePlan planChange(std::shared_ptr<const Price> price, const Analysis &analysis)
{
    using enum ChangePlan::Answer;
    ChangePlan plan{.price = std::move(price),
                    .from = analysis.judgedAt,
                    .limits = analysis.limits,
                    .capacity = analysis.capacity,
                    .backlog = analysis.backlog.documents,
                    .isSyncStopped = analysis.backlog.stoppedSince.has_value()};
    if (analysis.hasData && analysis.problem.isEmpty()) {
        plan.load = analysis.load;
    }
    if (!plan.load || analysis.status == Status::Unknown || analysis.verdict.diagnosis == Diagnosis::ChangesLost) {
        plan.doubt = joinSentences({analysis.verdict.headline, analysis.verdict.detail});
    }

    const SyncState sync(analysis);
    const auto breaches = [&](const Load &work) {
        return plan.limits.enforced && sync.timeFor(work) > judgingPeriod;
    };
    const auto isLate = [&](const Outlook &outlook) {
        return outlook.delay.count() > plan.limits.delayWarningSeconds;
    };
    const Load &work = plan.price->work;
    plan.asItIs = outlookAtOnce(sync, work);
    if (plan.backlog) {
        plan.asItIs.delay = std::max(plan.asItIs.delay, analysis.backlog.delay.max()); // Search is that late already.
    }
    plan.breaches = breaches(work);

    const std::optional<FractionalSeconds> backlogClearsIn = sync.outlookWith({}).clearsIn;
    const bool isFree = sync.timeFor(work) == FractionalSeconds();
    const bool hasNoRoom = plan.isSyncStopped || !backlogClearsIn || std::isinf(sync.timeFor(work).count());
    // What fits into one chunk gains nothing from a pace, however late search is.
    const bool needsPace = pacedTimeFor(work, sync) > chunkLength && (plan.breaches || isLate(plan.asItIs));
    const bool isSure = plan.doubt.isEmpty() && !isBeyondWhatWasSeen(plan);
    plan.answer = isFree ? Fine : hasNoRoom ? Wait : needsPace ? Pace : isSure ? Fine : Unknown;

    if (!plan.price->whyNotSplit.isEmpty()) {
        plan.whyNotPaced = plan.price->whyNotSplit;
    } else if (plan.answer == Wait) {
        plan.whyNotPaced = Text::tr("No pace keeps search fresh at present.");
    } else if (!plan.load) {
        plan.whyNotPaced = Text::tr("No pace is known to be safe while the present load is not known.");
    } else {
        const FractionalSeconds wait = isFree ? FractionalSeconds() : backlogClearsIn.value_or(FractionalSeconds());
        // The backlog gets the same margin as the chunks do, since the last of it clears later than the mean says.
        addPacing(plan, sync, wait > inFlight ? wait / scriptShare : FractionalSeconds());
    }

    for (size_t index = 0; plan.answer == Pace && index < plan.price->heaviest.size(); ++index) {
        const Load &rowWork = plan.price->heaviest[index].work;
        if (const Outlook alone = outlookAtOnce(sync.withoutBacklog(), rowWork); isLate(alone) || breaches(rowWork)) {
            plan.oversized.push_back({index, alone.delay});
        }
    }
    return plan;
}

} // namespace joinwatch
