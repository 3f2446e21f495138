#include "tests/bench/busy_recording.h"
#include "tests/support/suite.h"

#include <QElapsedTimer>
#include <QFileInfo>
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
        writeBusyRecording(path, std::chrono::days(days));

        QElapsedTimer timer;
        timer.start();
        const std::clock_t cpuAtStart = std::clock();
        const Observation observation = replayed(readRecording(path));
        const double cpuSeconds = static_cast<double>(std::clock() - cpuAtStart) / CLOCKS_PER_SEC;
        const qint64 openingMs = timer.elapsed();
        QCOMPARE(observation.timeline.extent().length(), std::chrono::days(days));

        qInfo("%.1f MB on disk; opens in %lld ms (%.0f ms of CPU)", static_cast<double>(QFileInfo(path).size()) / 1e6,
              openingMs, cpuSeconds * 1000);
    }
};

JOINWATCH_SUITE(RecordingBench)

} // namespace joinwatch::test

#include "recording_bench.moc"
