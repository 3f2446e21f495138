#include "app/binlog/binlog_stream.h"
#include "app/doctor/checks.h"
#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"

namespace joinwatch::doctor {
namespace {

/// The live stream, a look-back's stream, and one each for their look-ups.
constexpr int connectionsToWatch = 4;
/// Lets a command run beside a window.
constexpr int ampleConnections = 10;
constexpr std::chrono::hours ampleHistory{24};
constexpr std::chrono::hours neededHistory{1};

Finding tooFewConnections(Connection &connection, const QString &text)
{
    return {Level::Problem, Text::tr("Connections"), text, Text::tr("As an administrator, run:"),
            QStringLiteral("ALTER USER %1 WITH MAX_USER_CONNECTIONS %2;")
                .arg(quotedAccount(connection), QString::number(ampleConnections))};
}

Finding explainRefusedStream(const MysqlError &error)
{
    Finding finding{Level::Problem, Text::tr("Stream"),
                    Text::tr("The server answers queries, but did not send its binlog. %1").arg(error.message())};
    if (error.isTooManyConnections()) {
        finding.advice = Text::tr("Close connections that are not needed, or raise the limit that was reached.");
    } else if (!isUnreadablePosition(error)) {
        finding.advice = Text::tr("A proxy, or a cloud's cluster endpoint, may not pass the binlog on. Connect to the "
                                  "primary server's own address.");
    }
    return finding;
}

Finding checkExpiry(const CheckedServer &server, Seconds expiry)
{
    const ServerVersion version = server.connection.version();
    const bool hasSeconds = version.number >= (version.isMariaDb ? 100600 : 80000);
    const QString text = Text::tr("Binlogs are kept for only %1, and a look-back reaches no further.");
    return withVariableFix({expiry < neededHistory ? Level::Warning : Level::Note, Text::tr("Retention"),
                            text.arg(formatDuration(expiry))},
                           server.hosting, version,
                           hasSeconds ? "binlog_expire_logs_seconds = 86400" : "expire_logs_days = 1");
}

/// Clouds and backup jobs purge binlogs behind the server's back, so only the oldest file tells how long they last.
Finding checkRetention(const CheckedServer &server, const BinlogFile &oldest, Seconds age)
{
    const QString topic = Text::tr("Retention");
    const std::optional<Seconds> expiry = server.settings.retention;
    const bool isFirstEver = LogPosition::in(oldest.name, 0).file == 1;
    const QString reach = Text::tr("The oldest binlog was begun %1 ago.").arg(formatDuration(age));
    if (expiry && *expiry < ampleHistory && server.hosting == Hosting::Unknown) {
        Finding finding = checkExpiry(server, *expiry);
        finding.text = joinSentences({finding.text, reach});
        return finding;
    }
    if (age >= ampleHistory || isFirstEver) {
        return {Level::Ok, topic, reach};
    }
    const QString text = Text::tr("Earlier ones have been purged, so a look-back reaches no further.");
    return withPurgingFix({age < neededHistory ? Level::Warning : Level::Note, topic, joinSentences({reach, text})},
                          server.hosting);
}

} // namespace

Findings checkStream(const CheckedServer &server)
{
    Connection &connection = server.connection;
    // The session's value is the account's own limit, where it has one. Zero is none.
    const int allowed = connection.value("SELECT @@max_user_connections").toInt();
    if (allowed > 0 && allowed < connectionsToWatch) {
        const QString text = Text::tr("This account's connections are limited to %1, and watching takes %2.");
        return {tooFewConnections(connection, text.arg(allowed).arg(connectionsToWatch))};
    }

    // A file that was deleted by hand is still listed, with no size.
    const std::vector<BinlogFile> files = readBinlogFiles(connection);
    const auto oldest = std::ranges::find_if(files, [](const BinlogFile &file) { return file.size > 0; });
    if (oldest == files.end()) {
        return {{Level::Problem, Text::tr("Stream"), Text::tr("The server lists no binlog file.")}};
    }
    try {
        BinlogStream stream(Connection(server.login), oldest->name, firstEventOffset, BinlogStream::AtEnd::HangUp);
        const Time begun = stream.require().time;
        const Seconds age = std::max(Seconds(), secondOf(localNow() + readClockOffset(connection)) - begun);
        return {{Level::Ok, Text::tr("Stream"), Text::tr("The server sends its binlog.")},
                checkRetention(server, *oldest, age)};
    } catch (const MysqlError &error) {
        return {explainRefusedStream(error)};
    }
}

} // namespace joinwatch::doctor
