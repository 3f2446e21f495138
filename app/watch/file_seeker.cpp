#include "app/watch/file_seeker.h"

#include "app/binlog/binlog_stream.h"
#include "app/binlog/gtid.h"

#include <map>
#include <set>

namespace joinwatch {
namespace {

/// SHOW BINLOG EVENTS held up all commits until MySQL's bug 76618 was fixed, in 5.6.27. 5.7.10 came out
/// after that, and older servers are not taken on trust.
constexpr unsigned long firstMysqlThatSkipsSafely = 50710;
/// Either is about a quarter of a second of the server's time.
constexpr quint64 mostBytesPerSkip = 64'000'000;
constexpr quint64 mostEventsPerSkip = 1'000'000;
constexpr double largestUsualEvent = 8192;
constexpr int restPerSkipWhenBusy = 4;
constexpr int mostGtidGuesses = 4;

/// MySQL: SHOW BINLOG EVENTS skips a number of events, and says where the next one is.
class EventSkipper : public FileSeeker
{
public:
    EventSkipper(Server &server, BinlogFile file, std::function<bool()> goesOn)
        : m_server(server)
        , m_file(std::move(file))
        , m_goesOn(std::move(goesOn))
    {}

    bool startsOverEachTime() const override { return false; }

    std::optional<quint64> find(quint64 lowest, quint64 highest) override
    {
        quint64 mostEvents = mostEventsPerSkip;
        while (mostEvents > 0 && m_goesOn()) {
            const auto next = m_starts.lower_bound(std::max(lowest, firstEventOffset + 1));
            if (next != m_starts.end() && *next <= highest) {
                return *next;
            }
            const quint64 from = *std::prev(next);
            const auto distance = static_cast<double>(std::min((lowest + highest) / 2 - from, mostBytesPerSkip));
            const quint64 events = std::clamp<quint64>(static_cast<quint64>(distance / m_bytesPerEvent), 1, mostEvents);
            const quint64 reached = skip(from, events);
            if (reached <= from) {
                // Events inside a compressed transaction all have its offset.
                m_bytesPerEvent /= 4;
                mostEvents = events == mostEvents ? 0 : mostEvents;
                continue;
            }
            m_bytesPerEvent = static_cast<double>(reached - from) / static_cast<double>(events);
            mostEvents = reached > highest ? events / 2 : mostEvents;
        }
        return std::nullopt;
    }

private:
    /// The file's size if there are not so many events.
    quint64 skip(quint64 from, quint64 events)
    {
        const auto started = std::chrono::steady_clock::now();
        const QList<Connection::Record> found = m_server.background().read([&](Connection &connection) {
            return connection.records("SHOW BINLOG EVENTS IN " + quoteLiteral(m_file.name) + " FROM "
                                      + QByteArray::number(from) + " LIMIT " + QByteArray::number(events) + ", 1");
        });
        if (m_server.isBusy()) {
            m_server.sleep(std::chrono::ceil<Milliseconds>(std::chrono::steady_clock::now() - started)
                           * restPerSkipWhenBusy);
        }
        return found.isEmpty() ? m_file.size : *m_starts.insert(found.first()["Pos"].toULongLong()).first;
    }

    Server &m_server;
    const BinlogFile m_file;
    const std::function<bool()> m_goesOn;
    std::set<quint64> m_starts{firstEventOffset};
    double m_bytesPerEvent = largestUsualEvent;
};

/// MariaDB, whose SHOW BINLOG EVENTS holds up commits: a stream that is asked to start after a GTID skips to it.
class GtidSkipper : public FileSeeker
{
public:
    GtidSkipper(Server &server, BinlogFile file)
        : m_server(server)
        , m_file(std::move(file))
    {}

    bool startsOverEachTime() const override { return true; }

    std::optional<quint64> find(quint64 lowest, quint64 highest) override
    {
        if (m_numberAt.empty()) {
            readEnds();
        }
        for (int guess = 0; guess < mostGtidGuesses && m_numberAt.size() > 1; ++guess) {
            const quint64 aim = (lowest + highest) / 2;
            const auto after =
                std::prev(m_numberAt.end())->first <= aim ? std::prev(m_numberAt.end()) : m_numberAt.upper_bound(aim);
            const auto before = std::prev(after);
            const double share =
                static_cast<double>(aim - before->first) / static_cast<double>(after->first - before->first);
            const quint64 number =
                before->second + static_cast<quint64>(share * static_cast<double>(after->second - before->second));
            const std::optional<quint64> offset = number > before->second ? offsetAfter(number) : std::nullopt;
            if (!offset || (lowest <= *offset && *offset <= highest)) {
                return offset;
            }
            m_numberAt[*offset] = number;
        }
        return std::nullopt;
    }

private:
    /// By domain: the domain, the server's id and the number.
    static std::map<QByteArray, QByteArrayList> byDomain(const QByteArray &state)
    {
        std::map<QByteArray, QByteArrayList> gtids;
        for (const QByteArray &gtid : state.split(',')) {
            if (const QByteArrayList parts = gtid.split('-'); parts.size() == 3) {
                gtids[parts.first()] = parts;
            }
        }
        return gtids;
    }

    /// Goes by the domain that has the most transactions in the file.
    void readEnds()
    {
        const QString next = fileNameAt({LogPosition::in(m_file.name, 0).file + 1, 0}, m_file.name);
        const QByteArrayList states = m_server.background().read([&](Connection &connection) {
            return connection.row("SELECT BINLOG_GTID_POS(" + quoteText(m_file.name) + ", 4), COALESCE(BINLOG_GTID_POS("
                                  + quoteText(next) + ", 4), @@gtid_binlog_pos)");
        });
        auto atStart = byDomain(states.first());
        m_stateAtEnd = byDomain(states.last());
        m_numberAt = {{firstEventOffset, 0}};
        quint64 most = 0;
        for (const auto &[domain, gtid] : m_stateAtEnd) {
            const quint64 first = atStart[domain].value(2).toULongLong();
            const quint64 last = gtid.last().toULongLong();
            if (last > first + most) {
                most = last - first;
                m_domain = domain;
                m_numberAt = {{firstEventOffset, first}, {m_file.size, last}};
            }
        }
    }

    std::optional<quint64> offsetAfter(quint64 number)
    {
        QByteArrayList state;
        for (const auto &[domain, gtid] : m_stateAtEnd) {
            const QByteArray last = domain == m_domain ? QByteArray::number(number) : gtid.last();
            state.append(QByteArrayList{domain, gtid[1], last}.join('-'));
        }
        Connection connection = m_server.open();
        connection.execute("SET @slave_connect_state = " + quoteText(QString::fromUtf8(state.join(','))));
        try {
            BinlogStream stream(std::move(connection), m_file.name, firstEventOffset, BinlogStream::AtEnd::HangUp);
            const LogEvent *event = stream.next();
            while (event && event->type != EventType::MariaGtid) {
                event = stream.next();
            }
            const bool isInFile = event && stream.fileName() == m_file.name;
            return isInFile ? std::optional(event->end.offset - event->size) : std::nullopt;
        } catch (const MysqlError &) {
            return std::nullopt; // Another server made that number, or skipping took too long.
        }
    }

    Server &m_server;
    const BinlogFile m_file;
    std::map<QByteArray, QByteArrayList> m_stateAtEnd;
    QByteArray m_domain;
    std::map<quint64, quint64> m_numberAt; ///< The domain's last number before an offset.
};

} // namespace

std::unique_ptr<FileSeeker> FileSeeker::make(Server &server, const BinlogFile &file,
                                             const std::function<bool()> &goesOn)
{
    if (!BinlogStream::canStartAt(LogPosition::in(file.name, file.size))) {
        return nullptr;
    }
    const ServerVersion version = server.background().read([](Connection &connection) { return connection.version(); });
    if (version.isMariaDb) {
        return std::make_unique<GtidSkipper>(server, file);
    }
    return version.number >= firstMysqlThatSkipsSafely ? std::make_unique<EventSkipper>(server, file, goesOn) : nullptr;
}

} // namespace joinwatch
