#include "app/watch/start_file.h"

#include "app/binlog/binlog_stream.h"

namespace joinwatch {
namespace {

LogPosition startOf(const BinlogFile &file)
{
    return LogPosition::in(file.name, firstEventOffset);
}

/// The newest file that was begun before the time, or the first if none was.
size_t fileHolding(Time time, std::span<const BinlogFile> files, const Login &login)
{
    const auto isEarlier = [&](const BinlogFile &file) {
        return readCreationTime(login, file.name) < time;
    };
    if (files.size() == 1 || isEarlier(files.back())) {
        return files.size() - 1;
    }
    const std::span<const BinlogFile> middle = files.subspan(1, files.size() - 2);
    return std::ranges::partition_point(middle, isEarlier) - middle.begin();
}

} // namespace

Time readCreationTime(const Login &login, const QString &file)
{
    BinlogStream stream(login, file, firstEventOffset, BinlogStream::AtEnd::HangUp);
    return stream.next()->time;
}

bool wasBegunBy(Time noted, const Login &login, const QString &file)
{
    return readCreationTime(login, file) <= noted + Seconds(1);
}

bool holdsPosition(std::span<const BinlogFile> files, LogPosition position)
{
    // A stream can be asked to start only within the first 4 GB of a file.
    return position.offset <= std::numeric_limits<quint32>::max()
           && std::ranges::any_of(files, [&](const BinlogFile &file) {
                  return startOf(file).file == position.file && position.offset <= file.size;
              });
}

qint64 bytesBetween(std::span<const BinlogFile> files, LogPosition from, LogPosition to)
{
    quint64 bytes = 0;
    for (const BinlogFile &file : files) {
        const LogPosition begin = std::max(startOf(file), from);
        const LogPosition end = std::min(LogPosition::in(file.name, file.size), to);
        bytes += begin < end ? end.offset - begin.offset : 0;
    }
    return static_cast<qint64>(bytes);
}

LogStretch findStretch(WatchedServer &server, const CountedSpan &span, qint64 byteBudget,
                       std::optional<quint32> earliestRead)
{
    const std::vector<BinlogFile> all = server.background().read(readBinlogFiles);
    std::span<const BinlogFile> files(
        all.begin(), std::ranges::find_if(all, [&](const BinlogFile &file) { return startOf(file) >= span.until; }));
    if (files.empty()) {
        return {};
    }
    if (span.to && *span.to <= span.untilSecond) {
        files = files.first(fileHolding(*span.to, files, server.login()) + 1);
    }
    const LogPosition end = std::min(span.until, LogPosition::in(files.back().name, files.back().size));

    LogStretch stretch{.hasOlderFiles = true,
                       .reachesPresent = bytesBetween(all, end, LogPosition::never()) <= byteBudget};
    const LogPosition lastRead = stretch.reachesPresent ? LogPosition::never() : end;
    if (span.start) {
        stretch.firstFile = fileNameAt(*span.start, span.file);
        stretch.bytes = bytesBetween(all, *span.start, lastRead);
        return stretch;
    }
    const size_t leastFiles = std::ranges::count_if(
        files, [&](const BinlogFile &file) { return earliestRead && startOf(file).file + 1 >= *earliestRead; });
    const auto affordable = std::ranges::partition_point(
        files, [&](const BinlogFile &file) { return bytesBetween(all, startOf(file), end) > byteBudget; });
    const std::span<const BinlogFile> candidates = files.last(std::max<size_t>(files.end() - affordable, leastFiles));
    if (candidates.empty()) {
        stretch.startsAtBudget = true;
        return stretch;
    }
    const size_t first = fileHolding(span.from, candidates, server.login());
    stretch.firstFile = candidates[first].name;
    stretch.hasOlderFiles = stretch.firstFile != all.front().name;
    stretch.startsAtBudget = first == 0 && stretch.hasOlderFiles;
    stretch.bytes = bytesBetween(all, startOf(candidates[first]), lastRead);
    return stretch;
}

} // namespace joinwatch
