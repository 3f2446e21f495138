#include "models/views/tiles.h"

#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"
#include "models/views/captions.h"
#include "models/views/scene.h"

namespace joinwatch {
namespace {

QString badgeAgainstLimit(Status status, double shareOfLimit)
{
    if (status == Status::Unknown) {
        return Text::tr("No data");
    }
    if (status == Status::Ok) {
        return Text::tr("OK");
    }
    if (shareOfLimit > 1) {
        return Text::tr("Over");
    }
    return status == Status::Critical ? Text::tr("Was over") : Text::tr("Near");
}

/// The tile's basis is that of the current value, so a peak that is less certain says so itself.
QString peakDetail(const RateFigure &figure, const QString &peak)
{
    return (figure.rangeBasis == figure.basis ? Text::tr("peak %1") : Text::tr("estimated peak %1")).arg(peak);
}

Tile rateTile(const QString &title, const RateFigure &figure, const QString &definition)
{
    Tile tile{.title = title,
              .definition = definitionWithEffect(definition, figure.kind),
              .value = noFigure(),
              .unit = "/ " + formatAgainst(figure.kind, figure.limit),
              .tone = toneOf(figure.status),
              .shareOfLimit = figure.value.value_or(0) / figure.limit};
    tile.badge = badgeAgainstLimit(figure.status, *tile.shareOfLimit);
    if (figure.value) {
        tile.value = formatNumber(*figure.value);
    }
    if (figure.peak) {
        tile.detail = peakDetail(figure, formatCount(figure.peak->value));
    }
    if (figure.value || figure.peak) {
        tile.basis = labelOf(figure.basis);
    }
    return tile;
}

Tile fanoutTile(const FanoutFigure &figure)
{
    const QString definition = Text::tr("Documents rewritten for each changed secondary row, over the last 60 s. "
                                        "The worst key is the largest N that any one key has.");
    Tile tile{.title = Text::tr("Fan-out N"),
              .definition = definitionWithEffect(definition, LimitKind::Fanout),
              .value = figure.value ? formatNumber(*figure.value) : noFigure(),
              .unit = Text::tr("/ %1 weighted").arg(formatNumber(figure.limit)),
              .tone = toneOf(figure.status),
              .shareOfLimit = figure.value.value_or(0) / figure.limit};
    tile.badge = badgeAgainstLimit(figure.status, *tile.shareOfLimit);
    if (figure.worstKey) {
        tile.detail = Text::tr("worst key %1").arg(formatCount(static_cast<double>(*figure.worstKey)));
    } else if (!figure.value && figure.status != Status::Unknown) {
        tile.detail = Text::tr("no secondary change in 60 s");
    }
    if (figure.value || figure.worstKey) {
        tile.basis = labelOf(figure.basis);
    }
    return tile;
}

Tile volumeTile(const RateFigure &source, const RateFigure &engine)
{
    Tile tile = rateTile(Text::tr("Volume"), source,
                         Text::tr("Binlog written by the source database, unwatched tables included, over the last "
                                  "10 s. The engine figure is demand times the size of a document."));
    if (source.value) {
        tile.value = formatMegabytes(*source.value);
    }
    if (source.peak) {
        tile.detail = peakDetail(source, formatAgainst(source.kind, source.peak->value));
    }
    if (engine.value) {
        tile.detail =
            Text::tr("engine %1 / %2").arg(formatMegabytes(*engine.value), formatAgainst(engine.kind, engine.limit));
        tile.basis = labelOf(engine.basis);
        if (engine.status != Status::Unknown && engine.status > source.status) {
            tile.tone = toneOf(engine.status);
            tile.badge = Text::tr("Engine");
        }
    }
    return tile;
}

Tile backlogTile(const Scene &scene)
{
    const Backlog &backlog = scene.judged().backlog;
    Tile tile{.title = Text::tr("Backlog"),
              .definition = joinSentences(
                  {Text::tr("Documents that were asked for and are not written yet, and the time until none "
                            "are. It is measured where search can be read, and modelled from the limits elsewhere."),
                   scene.quote(backlog.doubt)}),
              .value = noFigure(),
              .tone = toneOf(backlog.status)};
    tile.badge = badgeAgainstLimit(std::min(backlog.status, Status::Unknown), 0);
    if (!backlog.documents) {
        const bool couldBeKnown =
            !backlog.doubt.isEmpty() || !scene.analysis.problem.isEmpty() || !scene.analysis.hasData;
        tile.badge = couldBeKnown ? tile.badge : Text::tr("Not measured");
        return tile;
    }
    tile.value = asLowerBound(formatCount(*backlog.documents), backlog.atMost != backlog.documents);
    tile.unit = Text::tr("documents");
    tile.basis = labelOf(backlog.basis);
    if (backlog.stoppedSince && backlog.isLate()) {
        tile.badge = Text::tr("Stopped");
    } else if (backlog.isLate()) {
        tile.badge = backlog.clearsIn ? Text::tr("Clears in %1").arg(formatDuration(*backlog.clearsIn))
                                      : Text::tr("Not clearing");
    } else if (backlog.status == Status::Unknown) {
        tile.badge = Text::tr("In doubt");
    } else if (!backlog.clearsIn) {
        tile.tone = Tone::Neutral;
        tile.badge = Text::tr("Not clearing");
    }
    if (backlog.atMost > *backlog.documents + 1) {
        tile.detail = Text::tr("at most %1").arg(formatCount(*backlog.atMost));
    } else if (backlog.isLate() && std::abs(backlog.growthPerSecond) >= 1) {
        const QString pattern = backlog.growthPerSecond > 0 ? Text::tr("growing %1/s") : Text::tr("falling %1/s");
        tile.detail = pattern.arg(formatCount(std::abs(backlog.growthPerSecond)));
    } else if (backlog.peak) {
        tile.detail = Text::tr("peak %1").arg(formatCount(backlog.peak->value));
    } else if (backlog.basis != Basis::Measured) {
        tile.detail = Text::tr("since %1").arg(formatClock(backlog.since, scene.zone));
    }
    return tile;
}

Tile freshnessTile(const Analysis &analysis)
{
    const auto &[primary, secondary] = analysis.freshness;
    Tile tile{.title = Text::tr("Freshness"),
              .definition = Text::tr("The time from a commit in MySQL until search shows it, for the side that is "
                                     "further behind."),
              .value = noFigure()};
    QStringList reasons{primary.notMeasured, secondary.notMeasured};
    reasons.removeAll(QString());
    reasons.removeDuplicates();
    for (const QString &reason : std::as_const(reasons)) {
        tile.definition += u'\n' + reason;
    }
    if (analysis.loss.status != Status::Ok) {
        tile.tone = toneOf(analysis.loss.status);
        tile.badge = Text::tr("Lost");
        tile.detail = Text::tr("some changes never arrive");
        return tile;
    }
    if (!primary.delay && !secondary.delay) {
        tile.badge = Text::tr("Not measured");
        tile.detail = reasons.value(0);
        return tile;
    }

    const bool primaryIsWorse = primary.delay > secondary.delay;
    const Freshness &worse = primaryIsWorse ? primary : secondary;
    const Freshness &other = primaryIsWorse ? secondary : primary;
    tile.value = delayText(worse);
    tile.unit = primaryIsWorse ? Text::tr("primary") : Text::tr("secondary");
    tile.tone = toneOf(worse.status);
    tile.badge = worse.status == Status::Ok ? Text::tr("OK") : Text::tr("Stale");
    if (worse.status == Status::Ok && worse.atLeast && analysis.backlog.isLate()) {
        // The probe has not waited as long as the backlog has.
        tile.tone = Tone::Unknown;
        tile.badge = Text::tr("In doubt");
    }
    if (other.delay) {
        tile.detail = (primaryIsWorse ? Text::tr("secondary %1") : Text::tr("primary %1")).arg(delayText(other));
        tile.basis = labelOf(Basis::Measured);
    } else {
        tile.detail = primaryIsWorse ? Text::tr("secondary not measured") : Text::tr("primary not measured");
    }
    return tile;
}

Tile speedTile(const Analysis &analysis)
{
    const std::optional<double> &speed = analysis.backlog.speed;
    const std::optional<double> written = speed ? speed : analysis.delivery.perSecond;
    Tile tile{.title = Text::tr("Sync speed"),
              .definition =
                  Text::tr("Documents written each second, against the steady load that is asked. Only a sync "
                           "with a backlog shows how fast it can be."),
              .value = written ? formatNumber(*written) : noFigure(),
              .badge = Text::tr("Not measured")};
    if (!written) {
        return tile;
    }
    const Backlog &backlog = analysis.backlog;
    tile.unit = Text::tr("/ %1 asked").arg(formatNumber(analysis.load.primary + analysis.load.triggered));
    tile.basis = labelOf(Basis::Measured);
    tile.tone = backlog.isLate() && !backlog.clearsIn ? toneOf(backlog.status) : Tone::Neutral;
    tile.badge = !backlog.isLate()      ? QString()
                 : backlog.stoppedSince ? Text::tr("Stopped")
                 : backlog.clearsIn     ? Text::tr("Gaining")
                                        : Text::tr("Outrun");
    const std::optional<double> known = speed ? std::nullopt : analysis.syncSpeed();
    tile.detail = known ? Text::tr("can do %1/s").arg(formatNumber(*known)) : Text::tr("documents/s");
    return tile;
}

/// A figure that is within its threshold is good news only where it is the whole story.
Tile muted(Tile tile)
{
    if (tile.tone == Tone::Good) {
        tile.tone = Tone::Neutral;
        tile.badge = Text::tr("Within");
    }
    return tile;
}

} // namespace

std::array<Tile, tileCount> tilesOf(const Scene &scene)
{
    const Analysis &analysis = scene.judged();
    const Tile combined =
        rateTile(Text::tr("Combined"), analysis.combined,
                 Text::tr("Rows inserted, updated or deleted in all watched tables each second, as a mean of the "
                          "last 10 s. The peak is the busiest second of the range."));
    const Tile triggered =
        rateTile(Text::tr("Triggered"), analysis.triggered,
                 Text::tr("Documents rewritten each second because a secondary row changed, as a mean of the "
                          "last 10 s. The peak is the busiest second of the range."));
    const Tile fanout = fanoutTile(analysis.fanout);
    const Tile volume = volumeTile(analysis.sourceVolume, analysis.engineVolume);
    std::array tiles{combined, triggered, fanout, volume, backlogTile(scene), freshnessTile(analysis)};
    if (scene.leadsWithSearch()) {
        // Only the combined rate and the volume are of the source as a whole, so the worse of them has that place.
        const bool isVolumeWorse = volume.tone == Tone::Warning && combined.tone != Tone::Warning;
        tiles = {freshnessTile(analysis), backlogTile(scene),
                 speedTile(analysis),     muted(isVolumeWorse ? volume : combined),
                 muted(triggered),        muted(fanout)};
    }
    if (analysis.status != Status::Ok || scene.pastIncident) {
        std::ranges::transform(tiles, tiles.begin(), muted);
    }
    return tiles;
}

} // namespace joinwatch
