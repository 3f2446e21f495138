#include "models/analysis/advice_text.h"

#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

using Obstacle = Advice::Obstacle;

QString reasonAgainst(const Advice &advice)
{
    switch (advice.obstacle) {
    case Obstacle::NoData:
        return Text::tr("There is no data to base a request on.");
    case Obstacle::WithinLimits:
        return Text::tr("Neither option is needed: triggered writes fit within the limit.");
    case Obstacle::PrimaryIsSafe:
        return Text::tr("No cap is needed: the limit in force already leaves room for primary changes.");
    case Obstacle::NotFanout:
        return Text::tr("Neither option helps: fan-out is not the cause.");
    case Obstacle::NoSpareCapacity:
        return Text::tr("Neither option helps: of a capacity of %1 documents a second, primary changes take %2, "
                        "which leaves too little for another limit to help.")
            .arg(formatExact(advice.judgedCapacity()), formatExact(advice.load.primary));
    case Obstacle::SyncStopped:
        return Text::tr("Neither option helps: sync has stopped.");
    case Obstacle::ChangesLost:
        return Text::tr("Neither option helps: changes are being lost, not delayed.");
    case Obstacle::ClearsSoon:
        return Text::tr(
            "No ticket is needed: such a backlog clears before support could act, and its cause does not recur.");
    case Obstacle::UnknownSpeed:
        return Text::tr("No limit can be worked out: the sync has not been seen at full speed. If you know that speed, "
                        "set capacity_tps.");
    case Obstacle::None:
        break;
    }
    return Text::tr("No change of the limit is requested.");
}

} // namespace

QString summaryOf(const Advice &advice, double limit)
{
    if (advice.option == TicketOption::None) {
        return reasonAgainst(advice);
    }
    QString sentence = Text::tr("Cap the triggered limit at %2 TPS, down from %1.");
    if (advice.option == TicketOption::Raise) {
        sentence = advice.temporary
                       ? Text::tr("Raise the triggered limit from %1 to %2 TPS until the backlog has cleared.")
                       : Text::tr("Raise the triggered limit from %1 to %2 TPS.");
    }
    sentence = sentence.arg(formatExact(limit), formatExact(*advice.proposedTps));
    return advice.obstacle == Obstacle::None
               ? sentence
               : Text::tr("%1 This is not recommended. %2").arg(sentence, reasonAgainst(advice));
}

QString priceOf(const Advice &advice)
{
    if (advice.option == TicketOption::None) {
        const QString load = Text::tr("The steady load is %1 primary changes and %2 triggered writes a second.")
                                 .arg(formatExact(advice.load.primary), formatExact(advice.load.triggered));
        return advice.obstacle == Obstacle::NoData ? QString() : load;
    }
    QString secondary = Text::tr("Secondary sync keeps up with the present load.");
    if (!advice.clearsIn) {
        secondary = Text::tr("Secondary sync falls behind while this load lasts.");
    } else if (advice.backlog >= 1) {
        secondary = advice.clearsInUnchanged
                        ? Text::tr("The backlog clears in about %1 instead of %2.")
                              .arg(formatDuration(*advice.clearsIn), formatDuration(*advice.clearsInUnchanged))
                        : Text::tr("The backlog clears in about %1.").arg(formatDuration(*advice.clearsIn));
    }
    const double needed = advice.load.primary + *advice.proposedTps;
    QString primary = Text::tr("Primary changes stay on time.");
    if (needed > advice.capacity.high) {
        primary = Text::tr("Primary changes are delayed whenever the new limit is used in full.");
    } else if (advice.mayDelayPrimary) {
        primary = Text::tr("Primary changes are delayed if the writer manages less than %1 documents a second.")
                      .arg(formatExact(needed));
    }
    return joinSentences({secondary, primary});
}

QString describe(const Remedy &remedy)
{
    switch (remedy.kind) {
    case Remedy::Kind::CalmHotKey:
        return Text::tr("Stop updating that one row of %1 so often: each update rewrites %2 documents.")
            .arg(remedy.table, formatCount(remedy.figure));
    case Remedy::Kind::SpeedUpSync:
        return Text::tr("Find what slows the sync, and give it room for %1 documents a second.")
            .arg(formatExact(remedy.figure));
    case Remedy::Kind::PaceJob:
        return Text::tr("Stop or pace batch jobs on %1, so that all its changes stay within %2 rows a second.")
            .arg(remedy.table, formatNumber(remedy.figure));
    case Remedy::Kind::SkipUnsyncedUpdates:
        return Text::tr("Stop the updates to %1 that change no synced column, or keep those columns in another table: "
                        "they cause %2 of its writes.")
            .arg(remedy.table, formatPercent(remedy.figure));
    case Remedy::Kind::FlattenJoin:
        return Text::
            tr("These changes to %1 rewrite %2 documents each. Flatten the join into the primary table, or look its "
               "fields up at query time.")
                .arg(remedy.table, formatNumber(remedy.figure));
    case Remedy::Kind::MoveHotTables:
        return Text::tr("Move busy tables that search does not use to another database.");
    case Remedy::Kind::CheckSync:
        break;
    }
    return Text::tr(
        "Check the sync task: its state and log, its password and grants, and whether its binlog was purged.");
}

} // namespace joinwatch
