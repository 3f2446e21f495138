#include "app/watch/method_choice.h"

#include "app/watch/counter_watch.h"
#include "models/core/joining.h"
#include "models/core/text.h"

namespace joinwatch {

ChosenMethod chooseMethod(Method wanted, Roster &roster, HealthBoard &health, const Watch &watch)
{
    Server &server = roster.server();
    const ServerSettings settings = server.settings();
    Session &session = server.foreground();
    const auto counterProblem = [&] {
        return session.read(counterObstacle, settings);
    };

    QString obstacle;
    if (wanted == Method::Counters) {
        obstacle = Text::tr("For exact counts, set method = \"auto\" in the pipeline.");
    } else if (!settings.logsChanges) {
        obstacle = Text::tr("Exact counts need the binlog, which is off (log_bin).");
    } else if (settings.binlogFormat != "ROW") {
        obstacle =
            Text::tr("Exact counts need row events, but binlog_format is %1. Run: SET GLOBAL binlog_format = ROW;")
                .arg(settings.binlogFormat);
    }

    // A log with statements in it still beats nothing: it counts the rest, and says which seconds lack something.
    const bool mayUseLog = wanted != Method::Counters && settings.logsChanges;
    if (mayUseLog && (obstacle.isEmpty() || wanted == Method::Binlog || !counterProblem().isEmpty())) {
        try {
            return {Method::Binlog, std::make_unique<BinlogWatch>(roster, health, watch),
                    obstacle.isEmpty() ? QStringList() : QStringList(obstacle)};
        } catch (const MysqlError &error) {
            // MariaDB refuses a stream with the error of a wrong password.
            if (!error.isPermissionDenied() && !error.isLoginRefused()) {
                throw;
            }
            const QString privileges = "REPLICATION SLAVE, REPLICATION CLIENT";
            obstacle = Text::tr("Exact counts need the binlog, which this account may not read. Run: %1")
                           .arg(session.read(grantStatement, privileges, QStringLiteral("*.*")));
        }
    }
    server.closeOpenedAhead();
    if (wanted == Method::Binlog) {
        throw Error(obstacle);
    }
    if (const QString problem = counterProblem(); !problem.isEmpty()) {
        throw Error(joinSentences({obstacle, problem}));
    }
    // There is no stream to share, and a pipeline that is opened later may find that the obstacle has been removed.
    roster.takeNoMore();
    return {Method::Counters, std::make_unique<CounterWatch>(roster, health, watch, obstacle), {obstacle}};
}

} // namespace joinwatch
