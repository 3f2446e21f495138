#include "app/recording/merging.h"
#include "app/recording/recording_writer.h"
#include "tests/support/made_up_history.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>
#include <QFileInfo>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

#include <ctime>

namespace joinwatch::test {

/// The size of a recording of 11 busy tables, and the time it takes to open.
class RecordingBench : public QObject
{
    Q_OBJECT

private slots:
    void sizeAndOpening_data()
    {
        QTest::addColumn<int>("days");
        QTest::newRow("24 h") << 1;
        QTest::newRow("240 h") << 10;
    }

    void sizeAndOpening()
    {
        QFETCH(int, days);
        const QTemporaryDir folder;
        const QString path = folder.filePath("bench.jwrec");
        record(path, std::chrono::days(days));

        QElapsedTimer timer;
        timer.start();
        const std::clock_t cpuAtStart = std::clock();
        const Observation observation = replayed(readRecording(path));
        const double cpuSeconds = static_cast<double>(std::clock() - cpuAtStart) / CLOCKS_PER_SEC;
        const qint64 openingMs = timer.restart();
        QCOMPARE(observation.timeline.extent().length(), std::chrono::days(days));

        QProcess check;
        check.start(JOINWATCH_BINARY, {"check", path, "--format", "json"});
        QVERIFY(check.waitForFinished(-1));
        QVERIFY(check.readAllStandardOutput().contains("\"totals\""));

        qInfo("%.1f MB on disk; opens in %lld ms (%.0f ms of CPU); the whole of `check` takes %lld ms",
              static_cast<double>(QFileInfo(path).size()) / 1e6, openingMs, cpuSeconds * 1000, timer.elapsed());
    }

private:
    /// Packs every five minutes, as the recorder does.
    static void record(const QString &path, Seconds length)
    {
        constexpr int tables = 11;
        constexpr Seconds packed{300};
        RecordingWriter writer(path, RecordingKind::Manual, madeUpPipeline(tables));
        std::mt19937 random(11);
        for (Time start = historyStart; start < historyStart + length; start += packed) {
            Update batch;
            for (Time time = start; time < start + packed; time += Seconds(1)) {
                append(batch, madeUpSecond(time, tables, random));
            }
            writer.store(batch);
            writer.pack();
        }
    }
};

JOINWATCH_SUITE(RecordingBench)

} // namespace joinwatch::test

#include "recording_bench.moc"
