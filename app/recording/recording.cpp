#include "app/recording/recording.h"

#include "app/recording/block.h"
#include "app/recording/file_format.h"
#include "app/recording/merging.h"
#include "models/core/recording_suffix.h"

#include <QFileInfo>

namespace joinwatch {
namespace {

TimeRange recordedSpanOf(Database &file)
{
    const QVariantList ends = file.run("SELECT min(start_time), max(end_time) FROM blocks").value(0);
    const TimeRange span{timeFromColumn(ends.value(0)), timeFromColumn(ends.value(1))};
    return overlap(span, {timeFromColumn(factOf(file, Fact::keptFrom)), Time::max()});
}

TimeRange rangeToRead(TimeRange span, const Excerpt &excerpt)
{
    const Time end = std::min(excerpt.to.value_or(span.to), span.to);
    const Time start = std::min(excerpt.from.value_or(end), end - excerpt.last) - excerpt.leadIn;
    return overlap(span, {std::max<Time>(start, end - Timeline::capacity), end});
}

void forEachHealth(Update &state, const auto &visit)
{
    if (state.mysql) {
        visit(*state.mysql);
    }
    if (state.search) {
        visit(*state.search);
    }
}

} // namespace

bool looksLikeRecording(const QString &path)
{
    if (path.endsWith(recordingSuffix, Qt::CaseInsensitive)) {
        return true;
    }
    // A pipeline is told by its name where possible, which spares `check` the loading of SQLite.
    const QFileInfo file(path);
    return !path.endsWith(u".toml", Qt::CaseInsensitive) && file.isFile() && file.isReadable() && file.size() > 0
           && isSqliteFile(path);
}

Recording readRecording(const QString &path, const Excerpt &excerpt)
{
    requireRecording(path);
    Database file(path, Database::Access::Read);
    Recording recording{.path = path};
    QList<QVariantList> states;

    // The writer waits for this transaction, so decoding is left until after it.
    file.transaction([&] {
        requireIntact(file);
        recording.pipeline = pipelineOf(file);
        recording.span = recordedSpanOf(file);
        recording.shownFrom = timeFromColumn(optionalFactOf(file, Fact::shownFrom));
        recording.range = rangeToRead(recording.span, excerpt);
        const qint64 from = toColumn(recording.range.from);
        for (const QVariantList &row :
             file.run("SELECT data FROM blocks WHERE end_time > ? AND start_time < ? ORDER BY id",
                      {from, toColumn(recording.range.to)})) {
            recording.blocks.append(row.front().toByteArray());
        }
        states = file.run("SELECT data FROM states");
    });

    decodeOrRefuse(path, [&] {
        std::ranges::for_each(recording.blocks, checkBlock);
        for (const QVariantList &row : std::as_const(states)) {
            append(recording.state, decodeBlock(row.front().toByteArray(), recording.pipeline));
        }
    });
    return recording;
}

Update samplesOf(const Recording &recording, qsizetype block)
{
    Update samples;
    decodeOrRefuse(recording.path, [&] { samples = decodeBlock(recording.blocks.at(block), recording.pipeline); });
    clip(samples, recording.range);
    return samples;
}

Update replayedStateOf(const Recording &recording)
{
    Update state = recording.state;
    state.checkpoint.reset();
    state.backfill.reset();
    state.mysql = state.mysql.value_or(MysqlHealth());
    forEachHealth(state, [](auto &health) {
        health.state = health.state == ConnectionState::Failed ? ConnectionState::Failed : ConnectionState::Ended;
    });
    if (recording.range.to < recording.span.to) {
        endWithoutProblems(state);
        state.openTransactions.reset();
    }
    return state;
}

void endWithoutProblems(Update &state)
{
    forEachHealth(state, [](auto &health) {
        health.state = ConnectionState::Ended;
        health.problem.clear();
    });
}

} // namespace joinwatch
