#include "app/binlog/binlog_files.h"

#include "models/core/text.h"

#include <QFileInfo>

namespace joinwatch {
namespace {

constexpr size_t readSize = 256 * 1024; // Small enough to stay in the processor's cache.
constexpr qint64 openingSize = 4096;

void openForReading(QFile &file)
{
    if (!file.open(QIODevice::ReadOnly | QIODevice::Unbuffered)) {
        throw Error(Text::tr("Cannot read %1: %2.").arg(file.fileName(), file.errorString()));
    }
}

QString encryptedAdvice()
{
    return Text::tr("the binlog is encrypted. Read it through its server, or copy it with mysqlbinlog "
                    "--read-from-remote-server --raw");
}

/// The flag in a file's first event does not tell, since a server clears it in what it sends to mysqlbinlog --raw.
bool endsInClosingEvent(QFile &file)
{
    constexpr qint64 longestRotation = 1024;
    file.seek(std::max<qint64>(file.size() - longestRotation, firstEventOffset));
    const QByteArray tail = file.readAll();
    for (Bytes rest(tail.constData(), tail.size()); rest.size() >= LogEvent::headerSize; rest.remove_prefix(1)) {
        LogEvent event;
        event.assign(rest);
        if (event.size == rest.size() && (event.type == EventType::Rotate || event.type == EventType::Stop)) {
            return true;
        }
    }
    return false;
}

QString whatItIsInstead(const QByteArray &opening)
{
    if (opening.isEmpty()) {
        return Text::tr("the file is empty");
    }
    if (opening.startsWith("\xfd"
                           "bin")) {
        return encryptedAdvice();
    }
    const bool isArchive = opening.startsWith("\x1f\x8b") || opening.startsWith("PK\x03\x04")
                           || opening.startsWith("\x28\xb5\x2f\xfd") || opening.mid(257, 5) == "ustar";
    return isArchive ? Text::tr("this is an archive, not a binlog. Unpack it first")
                     : Text::tr("this is not a binlog file");
}

} // namespace

LocalBinlog LocalBinlog::inspect(const QString &path)
{
    QFile file(path);
    openForReading(file);
    const QByteArray opening = file.read(openingSize);
    if (!opening.startsWith("\xfe"
                            "bin")) {
        throw Error(describeDamage(path, 0, whatItIsInstead(opening)));
    }
    const QString name = QFileInfo(path).fileName();
    LocalBinlog binlog{
        .path = path, .name = name, .number = LogPosition::in(name, 0).file, .size = file.size(), .opening = opening};

    BinlogFileReader reader(binlog);
    const LogEvent *first = reader.next();
    if (!first || first->type != EventType::FormatDescription) {
        throw Error(describeDamage(path, firstEventOffset, whatItIsInstead(opening)));
    }
    binlog.serverId = first->serverId;
    binlog.created = first->time;
    binlog.wasInUse = !endsInClosingEvent(file);
    binlog.opening.remove(0, static_cast<qsizetype>(first->end.offset)); // Closing a file changes its first event.
    return binlog;
}

std::vector<LocalBinlog> inLogOrder(std::vector<LocalBinlog> files)
{
    std::ranges::stable_sort(files, std::ranges::greater(), &LocalBinlog::size);
    std::vector<LocalBinlog> distinct;
    for (const LocalBinlog &file : files) {
        const auto isCopy = [&](const LocalBinlog &longer) {
            const bool numbersDiffer = file.number != 0 && longer.number != 0 && file.number != longer.number;
            return !numbersDiffer && file.created == longer.created && longer.opening.startsWith(file.opening);
        };
        if (std::ranges::none_of(distinct, isCopy)) {
            distinct.push_back(file);
        }
    }
    std::ranges::sort(distinct, {},
                      [](const LocalBinlog &file) { return std::tie(file.created, file.number, file.name); });
    return distinct;
}

BinlogFileReader::BinlogFileReader(const LocalBinlog &file)
    : m_file(file.path)
    , m_name(file.name)
    , m_position{file.number, firstEventOffset}
    , m_buffer(readSize)
{
    openForReading(m_file);
    m_file.seek(firstEventOffset);
}

bool BinlogFileReader::fill(size_t size)
{
    if (m_unread.size() >= size) [[likely]] {
        return true;
    }
    const size_t kept = m_unread.size();
    if (size - kept > static_cast<size_t>(m_file.bytesAvailable())) {
        return false;
    }
    std::copy(m_unread.begin(), m_unread.end(), m_buffer.begin());
    m_buffer.resize(std::max(m_buffer.size(), size));
    const qint64 read = m_file.read(m_buffer.data() + kept, static_cast<qint64>(m_buffer.size() - kept));
    if (read < 0) {
        throw DamagedLog(m_file.errorString());
    }
    m_unread = Bytes(m_buffer.data(), kept + read);
    return m_unread.size() >= size;
}

const LogEvent *BinlogFileReader::readEvent()
{
    if (!fill(LogEvent::headerSize) || !fill(LogEvent::sizeFromHeader(m_unread))) {
        if (m_unread.empty() && m_file.atEnd()) {
            return nullptr;
        }
        throw DamagedLog(Text::tr("the file is cut short here"));
    }
    LogEvent &event = m_event;
    m_checker.check(m_unread.substr(0, LogEvent::sizeFromHeader(m_unread)), event);
    if (event.type == EventType::MariaStartEncryption && (event.flags & LogEvent::ignorableFlag) == 0) {
        throw DamagedLog(encryptedAdvice());
    }
    m_unread.remove_prefix(event.size);
    event.start = m_position;
    m_position.offset += event.size;
    event.end = m_position;
    return &event;
}

const LogEvent *BinlogFileReader::next()
{
    try {
        return readEvent();
    } catch (const DamagedLog &damage) {
        throw DamagedLog(describeDamage(m_file.fileName(), m_position.offset, damage.message()));
    }
}

} // namespace joinwatch
