#include "app/watch/follow_log.h"

#include "app/binlog/batch_pump.h"

namespace joinwatch {
namespace {

constexpr Milliseconds longestTurn{50};
/// The mark that closes a second is taken just after it.
constexpr Milliseconds markDelay{20};
constexpr int marksPerInspection = 10;
constexpr size_t maxInspectedTables = 64;

std::vector<std::optional<Time>> readLastWritten(Connection &connection, const JoinPlan &plan)
{
    std::vector<std::optional<Time>> lastWritten(plan.pipeline.tables().size());
    QByteArrayList selects;
    for (int role = 0; role < std::ssize(plan.roles); ++role) {
        for (const TableSchema &table : plan.roles[role].tables) {
            selects.append("SELECT " + QByteArray::number(plan.pipeline.tableOf(role))
                           + ", UNIX_TIMESTAMP(UPDATE_TIME) FROM information_schema.TABLES WHERE ENGINE = 'InnoDB' AND "
                           + patternCondition({table.database, table.name}, "TABLE_SCHEMA", "TABLE_NAME"));
        }
    }
    if (std::cmp_greater(selects.size(), maxInspectedTables)) {
        return {};
    }
    try {
        useFreshTableStatistics(connection);
        for (const QByteArrayList &row : connection.rows(selects.join(" UNION ALL "))) {
            std::optional<Time> &latest = lastWritten.at(row[0].toUInt());
            latest =
                row[1].isNull() ? latest : std::max(latest, std::optional(Time(Seconds(qRound64(row[1].toDouble())))));
        }
    } catch (const MysqlError &error) {
        if (error.isConnectionLost()) {
            throw;
        }
    }
    return lastWritten;
}

void addMark(const Following &following, bool inspects)
{
    following.session.use([&](Connection &connection) {
        following.server.synchroniseClock(connection);
        Mark mark;
        if (inspects && following.seeksUnloggedWrites && !following.server.isBusy()) {
            mark.lastWritten = readLastWritten(connection, *following.server.plan());
        }
        mark.time = following.server.now();
        mark.position = readBinlogStatus(connection).position;
        following.ledger.add(std::move(mark));
    });
}

} // namespace

void publishLedger(WatchedServer &server, Ledger &ledger)
{
    if (std::optional<Update> update = ledger.takeUpdate()) {
        server.publish(std::move(*update));
    }
}

void followLog(const Following &following, std::unique_ptr<EventSource> source, TransactionReader &reader)
{
    auto &[server, session, ledger, onTurn, reachesPresent, seeksUnloggedWrites] = following;
    BatchPump pump(std::move(source), reader, ledger.until());
    ledger.restartPatience();
    Time markedSecond = secondOf(server.now() - markDelay);
    int marks = 0;
    bool hasLastMark = false;

    while (!server.isStopping() && onTurn()) {
        const bool mustActNow = ledger.hasLookUpsDue() || (ledger.hasEnded() && !hasLastMark);
        std::optional<Batch> batch = pump.take(mustActNow ? Milliseconds() : longestTurn);
        // Live figures must not fall behind a queue of look-ups, so take in all that is there first.
        for (int taken = 0; batch; batch = ++taken < BatchPump::maxQueuedBatches ? pump.take({}) : std::nullopt) {
            ledger.add(std::move(*batch));
        }
        ledger.lookUp();

        const Time second = secondOf(server.now() - markDelay);
        if (reachesPresent && !hasLastMark && (ledger.hasEnded() || second != markedSecond)) {
            hasLastMark = ledger.hasEnded();
            markedSecond = second;
            addMark(following, hasLastMark || ++marks % marksPerInspection == 0);
        }
        publishLedger(server, ledger);
        if (pump.hasEnded() || (reachesPresent ? hasLastMark && ledger.isSettled() : ledger.hasEnded())) {
            return;
        }
    }
}

void settleWithTodaysFanout(const Following &following)
{
    Ledger &ledger = following.ledger;
    while (!ledger.hasAllAnswers() && following.onTurn()
           && following.server.sleep(ledger.hasLookUpsDue() ? Milliseconds() : longestTurn)) {
        ledger.lookUp();
    }
    ledger.closeAccounts();
    publishLedger(following.server, ledger);
}

} // namespace joinwatch
