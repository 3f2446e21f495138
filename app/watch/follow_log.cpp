#include "app/watch/follow_log.h"

#include "app/binlog/batch_pump.h"
#include "app/fanout/last_writes.h"

namespace joinwatch {
namespace {

constexpr Milliseconds longestTurn{50};
/// The mark that closes a second is taken just after it.
constexpr Milliseconds markDelay{20};
constexpr int marksPerInspection = 10;

void addMark(const Following &following, bool inspects)
{
    following.session.use([&](Connection &connection) {
        following.server.synchroniseClock(connection);
        Mark mark;
        if (inspects && following.seeksUnloggedWrites && !following.server.isBusy()) {
            mark.lastWrites = readLastWrites(connection, *following.server.plan());
        }
        mark.time = following.server.now();
        mark.position = readBinlogStatus(connection).position;
        following.ledger.add(std::move(mark));
    });
}

} // namespace

void publishLedger(WatchedServer &server, FanoutCounter &ledger)
{
    if (std::optional<Update> update = ledger.takeUpdate()) {
        server.publish(std::move(*update));
    }
}

bool followLog(const Following &following, std::unique_ptr<EventSource> source, TransactionReader &reader)
{
    auto &[server, session, ledger, onTurn, reachesPresent, seeksUnloggedWrites] = following;
    // Reading on only to trace N back is over once it reaches the present, which need not wait for a heartbeat.
    const LogPosition goal =
        reachesPresent && ledger.hasEnded() ? session.read(readBinlogStatus).position : ledger.until();
    BatchPump pump(std::move(source), reader, goal);
    ledger.beginReading();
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
        if (pump.isAdvancingSilently()) {
            ledger.restartPatience();
        }
        ledger.lookUp();

        const Time second = secondOf(server.now() - markDelay);
        if (reachesPresent && !hasLastMark && (ledger.hasEnded() || second != markedSecond)) {
            hasLastMark = ledger.hasEnded();
            markedSecond = second;
            addMark(following, hasLastMark || ++marks % marksPerInspection == 0);
        }
        publishLedger(server, ledger);
        if (pump.hasEnded()) {
            return true;
        }
        if (reachesPresent ? hasLastMark && ledger.isSettled() : ledger.hasEnded()) {
            break;
        }
    }
    return false;
}

void settleWithTodaysFanout(const Following &following)
{
    FanoutCounter &ledger = following.ledger;
    while (!ledger.hasAllAnswers() && following.onTurn()
           && following.server.sleep(ledger.hasLookUpsDue() ? Milliseconds() : longestTurn)) {
        ledger.lookUp();
    }
    ledger.closeAll();
    publishLedger(following.server, ledger);
}

} // namespace joinwatch
