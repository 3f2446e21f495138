#include "app/recording/automatic.h"
#include "app/recording/merging.h"
#include "app/recording/recording_writer.h"
#include "tests/support/made_up_history.h"
#include "tests/support/suite.h"

#include <QFileInfo>
#include <QTemporaryDir>
#include <QTest>

namespace joinwatch::test {

class RetentionTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { m_folder.emplace(); }

    void whatIsOlderThanTheRetentionGoes()
    {
        const QString path = record("shop", RecordingKind::Automatic, {0, 1, 5, 8});
        pruneAutomaticRecordings(m_folder->path(), {}, day(9));

        const Timeline timeline = replayed(readRecording(path)).timeline;
        QCOMPARE(timeline.extent(), (TimeRange{day(5), day(8) + Seconds(secondsPerDay)}));
    }

    void aRecordingWithNothingLeftIsDeletedUnlessItIsInUse()
    {
        const QString closed = record("closed", RecordingKind::Automatic, {0});
        const QString open = record("open", RecordingKind::Automatic, {0});
        const RecordingWriter writer(open, RecordingKind::Automatic, readRecording(open).pipeline);
        pruneAutomaticRecordings(m_folder->path(), {}, day(30));

        QVERIFY(!QFile::exists(closed));
        QVERIFY(readRecording(open).blocks.isEmpty());
    }

    void theSizeCapDropsTheOldestSamplesOfAllPipelines()
    {
        const QString first = record("first", RecordingKind::Automatic, {0, 2, 4});
        const QString second = record("second", RecordingKind::Automatic, {1, 3, 5});
        const auto totalSize = [&] {
            return QFileInfo(first).size() + QFileInfo(second).size();
        };
        const qint64 cap = totalSize() * 3 / 4;
        pruneAutomaticRecordings(m_folder->path(), {.bytes = cap}, day(6));

        QVERIFY(totalSize() <= cap);
        QCOMPARE(replayed(readRecording(first)).timeline.extent().from, day(2));
        QCOMPARE(replayed(readRecording(second)).timeline.extent().from, day(3));
    }

    void onlyAutomaticRecordingsArePruned()
    {
        const QString manual = record("manual", RecordingKind::Manual, {0});
        const QString incident = record("incident", RecordingKind::Incident, {0});
        const QString renamed = m_folder->filePath("keep this.jwrec");
        QVERIFY(QFile::rename(record("renamed", RecordingKind::Automatic, {0}), renamed));
        const QFileInfo original(record("shop", RecordingKind::Automatic, {0}));
        const QString prefixed = m_folder->filePath("KEEP-" + original.fileName());
        QVERIFY(QFile::rename(original.filePath(), prefixed));
        pruneAutomaticRecordings(m_folder->path(), {.bytes = 1}, day(30));

        for (const QString &path : {manual, incident, renamed, prefixed}) {
            QCOMPARE(readRecording(path).span.length(), Seconds(secondsPerDay));
        }
    }

    void aSecondWhoseCountsWerePrunedIsAGapAndNotZero()
    {
        const QString path = automaticRecordingPath(m_folder->path(), madeUpPipeline());
        RecordingWriter writer(path, RecordingKind::Automatic, madeUpPipeline());
        writer.store({.changes = {{day(0), {{.updates = 5}}}}});
        writer.store({.coverage = {{{day(0), day(8)}}}});
        pruneAutomaticRecordings(m_folder->path(), {}, day(8));

        QCOMPARE(replayed(readRecording(path)).timeline.coverage().at(day(0)), Quality::Gap);
    }

    void aRecordingIsFoundWhateverItsNameWasHashedFrom()
    {
        const QString path = m_folder->filePath("shop-0123456789abcdef.jwrec");
        QVERIFY(QFile::rename(record("shop", RecordingKind::Automatic, {0}), path));
        Pipeline pipeline = readRecording(path).pipeline;
        QCOMPARE(automaticRecordingPath(m_folder->path(), pipeline), path);

        pipeline.mysql.port = 3307;
        QVERIFY(automaticRecordingPath(m_folder->path(), pipeline) != path);
        pruneAutomaticRecordings(m_folder->path(), {}, day(30));
        QVERIFY(!QFile::exists(path));
    }

    void aPipelinesNameCannotLeadOutOfTheFolder()
    {
        Pipeline pipeline = madeUpPipeline();
        pipeline.name = "../../商品 search";
        const QFileInfo file(automaticRecordingPath(m_folder->path(), pipeline));

        QCOMPARE(file.path(), m_folder->path());
        QVERIFY(file.fileName().contains("商品-search"));
    }

private:
    static constexpr int secondsPerDay = 2000;

    static Time day(int number) { return historyStart + std::chrono::days(number); }

    /// One block on each of the days.
    QString record(const QString &name, RecordingKind kind, const QList<int> &days) const
    {
        Pipeline pipeline = madeUpPipeline();
        pipeline.name = name;
        const QString path = automaticRecordingPath(m_folder->path(), pipeline);
        RecordingWriter writer(path, kind, pipeline);
        std::mt19937 random(3);
        for (const int number : days) {
            Update batch;
            for (int second = 0; second < secondsPerDay; ++second) {
                append(batch, madeUpSecond(day(number) + Seconds(second), 3, random));
            }
            writer.store(batch);
        }
        return path;
    }

    std::optional<QTemporaryDir> m_folder;
};

JOINWATCH_SUITE(RetentionTest)

} // namespace joinwatch::test

#include "retention_test.moc"
