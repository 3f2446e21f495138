#include "app/monitor/catch_up.h"
#include "app/monitor/deduplicator.h"
#include "app/recording/block.h"
#include "app/recording/merging.h"
#include "tests/support/made_up_history.h"
#include "tests/support/suite.h"

#include <QTest>

#include <deque>

namespace joinwatch::test {
namespace restarts {

constexpr int commitsPerSecond = 3;
constexpr int guessedFanout = 8;
constexpr Seconds wantedLookBack{20};

Time timeOf(int commit)
{
    return historyStart + Seconds(commit / commitsPerSecond);
}

int firstCommitAt(Time time)
{
    return static_cast<int>(std::max(Seconds(), time - historyStart).count()) * commitsPerSecond;
}

int fanoutOf(int commit)
{
    return commit % 23;
}

/// A source over a log of numbered commits. It follows the log live, reads history newest first in segments, and
/// guesses at some N, which it corrects much later. All of that goes on at once, in random order.
class LogSource
{
public:
    LogSource(const Watch &watch, int present, std::mt19937 &random)
        : m_random(random)
        , m_live(present)
        , m_earliest(present)
    {
        readBackTo(watch.resumeFrom ? static_cast<int>(watch.resumeFrom->offset)
                                    : firstCommitAt(watch.from.value_or(historyStart)));
        m_recordedBefore = watch.resumeFrom ? m_earliest : 0;
    }

    void readBackTo(int first)
    {
        m_isReading = true;
        while (m_earliest > first) {
            const int end =
                std::exchange(m_earliest, std::max(first, m_earliest - 1 - static_cast<int>(m_random() % 40)));
            for (int commit = m_earliest; commit < end; ++commit) {
                m_history.push_back(commit);
            }
        }
    }

    int live() const { return m_live; }
    bool isSettled() const { return !m_isReading && m_guessed.empty(); }
    Update checkpoint() const { return {.checkpoint = Checkpoint{"server", "log", quint64(m_live), timeOf(m_live)}}; }

    Update next()
    {
        const auto choice = m_random() % 20;
        if (choice == 0 && !m_guessed.empty()) {
            return correct();
        }
        if (choice < 3 || !m_isReading) {
            Update update = count(m_live++, m_isReading);
            update.checkpoint = checkpoint().checkpoint;
            return update;
        }
        if (m_history.empty()) {
            m_isReading = false;
            return {.lookBack = LookBackProgress()};
        }
        const int commit = m_history.front();
        m_history.pop_front();
        return count(commit, true);
    }

private:
    Update count(int commit, bool mayGuess)
    {
        TableCounts counts{.updates = 1, .triggered = fanoutOf(commit)};
        if (mayGuess && m_random() % 30 == 0) {
            counts = {.updates = 1, .triggered = guessedFanout, .guessed = guessedFanout, .atMostMore = 100};
            m_guessed.insert(commit);
        }
        m_read.insert(commit);
        return {.changes = {{timeOf(commit), {counts}, 100}}, .coverage = coverageAt(timeOf(commit))};
    }

    Update correct()
    {
        const int commit = m_guessed.extract(m_guessed.begin()).value();
        const TableCounts change{
            .triggered = fanoutOf(commit) - guessedFanout, .guessed = -guessedFanout, .atMostMore = -100};
        return {.changes = {{timeOf(commit), {change}}}, .coverage = coverageAt(timeOf(commit))};
    }

    std::vector<Coverage> coverageAt(Time time) const
    {
        Quality quality = Quality::Measured;
        for (int commit = firstCommitAt(time); timeOf(commit) == time; ++commit) {
            const bool isRecorded = commit < m_recordedBefore && commit < m_earliest;
            if (!m_read.contains(commit) && !isRecorded) {
                return {};
            }
            quality = m_guessed.contains(commit) ? Quality::Provisional : quality;
        }
        return {{{time, time + Seconds(1)}, quality}};
    }

    std::mt19937 &m_random;
    int m_live;
    int m_earliest;
    int m_recordedBefore = 0;
    bool m_isReading = false;
    std::deque<int> m_history;
    std::set<int> m_read;
    std::set<int> m_guessed;
};

/// Adds to the recording, for so many reports or until all is settled. Gives the commit that the live stream reached.
int run(Update &recording, int present, int reports, std::mt19937 &random)
{
    Deduplicator deduplicator(recording);
    deduplicator.note(recording);
    const Watch watch = deduplicator.resume({});
    const std::optional<Time> hole = deduplicator.firstHole(timeOf(present) - wantedLookBack);
    CatchUp catchUp({hole.value_or(watch.from.value_or(historyStart)), timeOf(present) + Seconds(1)});
    if (hole) {
        catchUp.want(*hole);
    }

    LogSource source(watch, present, random);
    for (Update report = source.checkpoint();; report = source.next()) {
        Update update = deduplicator.admit(report);
        catchUp.track(update);
        append(recording, update);
        if (const std::optional<Time> from = catchUp.takeDueLookBack()) {
            deduplicator.prepareToLookBack();
            source.readBackTo(firstCommitAt(*from));
        }
        --reports;
        if (reports == 0 || (reports < 0 && source.isSettled())) {
            break;
        }
    }
    condense(recording);
    recording = decodeBlock(encodeBlock(recording), madeUpPipeline());
    return source.live();
}

} // namespace restarts

class RestartPropertyTest : public QObject
{
    Q_OBJECT

private slots:
    void howeverOftenItIsKilledEveryChangeIsStoredOnce()
    {
        using namespace restarts;
        for (int seed = 0; seed < 150; ++seed) {
            std::mt19937 random(seed);
            Update recording;
            int present = 0;
            for (int killed = 0; killed < 6; ++killed) {
                const int downtime = random() % 3 == 0 ? 0 : static_cast<int>(random() % 150);
                present = run(recording, present + downtime, 1 + static_cast<int>(random() % 200), random);
            }
            const TimeRange whole{historyStart, timeOf(run(recording, present, -1, random))};

            CoverageMap coverage;
            std::ranges::for_each(recording.coverage, [&coverage](const Coverage &span) { coverage.add(span); });
            std::erase_if(recording.changes, [whole](const ChangeSample &sum) { return !whole.contains(sum.time); });
            QCOMPARE(Seconds(recording.changes.size()), whole.length());
            for (const ChangeSample &sum : recording.changes) {
                const int first = firstCommitAt(sum.time);
                const int truth = fanoutOf(first) + fanoutOf(first + 1) + fanoutOf(first + 2);
                const TableCounts &counts = sum.tables.front();
                const QByteArray where = QString("seed %1, commit %2").arg(seed).arg(first).toUtf8();
                QVERIFY2(counts.updates == commitsPerSecond && sum.binlogBytes == 100 * commitsPerSecond, where);
                QVERIFY2(counts.triggered - counts.guessed <= truth && truth <= counts.triggered + counts.atMostMore,
                         where);
                QVERIFY2(coverage.at(sum.time) == Quality::Measured, where);
            }
        }
    }
};

JOINWATCH_SUITE(RestartPropertyTest)

} // namespace joinwatch::test

#include "restart_property_test.moc"
