#include "app/binlog/binlog_files.h"
#include "tests/fuzz/sample_log.h"
#include "tests/support/suite.h"

#include <QFileInfo>
#include <QTemporaryFile>
#include <QTest>

using namespace joinwatch;

/// Events that the servers here cannot be made to write, set into logs that they did write: see tests/fuzz/seed.sql.
class BinlogEventsTest : public QObject
{
    Q_OBJECT

    QByteArray m_log;

    static QByteArray madeUpEvent(quint8 type, quint16 flags)
    {
        QByteArray event(LogEvent::headerSize + 17, '\0');
        event[4] = static_cast<char>(type);
        event[9] = static_cast<char>(event.size());
        qToLittleEndian(flags, event.data() + 17);
        return event;
    }

    qsizetype secondEventOffset() const { return 4 + qFromLittleEndian<quint32>(m_log.constData() + 4 + 9); }

    static QStringList doubtsIn(const QByteArray &log)
    {
        QStringList causes;
        for (const Remarks &remarks : test::readSampleLog(Bytes(log.constData(), log.size())).remarks) {
            std::ranges::transform(remarks.doubts, std::back_inserter(causes),
                                   [](const Doubt &doubt) { return describe(doubt.cause); });
        }
        return causes;
    }

    static QString changedSellersIn(const QByteArray &log)
    {
        const Batch batch = test::readSampleLog(Bytes(log.constData(), log.size()));
        QStringList keys;
        for (ByteReader steps(batch.steps); !steps.atEnd();) {
            if (const Step step = takeStep(steps); step.kind == Step::Kind::Change) {
                keys.append(describeKey(step.key));
            }
        }
        return keys.join(' ');
    }

    QByteArray withEachEvent(const std::function<QByteArray(const QByteArray &)> &rewrite) const
    {
        QByteArray log = m_log.left(4);
        for (qsizetype offset = 4; offset < m_log.size();) {
            const QByteArray event = m_log.mid(offset, qFromLittleEndian<quint32>(m_log.constData() + offset + 9));
            log += rewrite(event);
            offset += event.size();
        }
        return log;
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("mysql") << "mysql.000002";
        QTest::newRow("mariadb") << "mariadb.000002";
    }

    void init()
    {
        QFETCH_GLOBAL(QString, name);
        QFile file(QFINDTESTDATA("tests/fuzz/seeds/" + name));
        QVERIFY(file.open(QIODevice::ReadOnly));
        m_log = file.readAll();
    }

    void readsRowsWithALastColumnThatTheSchemaHides()
    {
        QCOMPARE(changedSellersIn(m_log), "1 2 1 1 2");
        QCOMPARE(doubtsIn(m_log), QStringList());
    }

    void readsTransactionsThatHaveNoGtidEvent()
    {
        const QByteArray log = withEachEvent([](const QByteArray &event) {
            const auto type = static_cast<EventType>(event[4]);
            const bool isGtid =
                type == EventType::Gtid || type == EventType::TaggedGtid || type == EventType::AnonymousGtid;
            return isGtid ? QByteArray() : event;
        });
        QFETCH_GLOBAL(QString, name);
        QCOMPARE(log.size() < m_log.size(), name.startsWith("mysql"));
        QCOMPARE(changedSellersIn(log), "1 2 1 1 2");
        QCOMPARE(doubtsIn(log), QStringList());
    }

    void ignoresATableMapsTailThatItCannotRead()
    {
        const QByteArray log = withEachEvent([](QByteArray event) {
            if (event[4] == static_cast<char>(EventType::TableMap)) {
                event.append("\x04\xfc\xff\xff");
                qToLittleEndian(static_cast<quint32>(event.size()), event.data() + 9);
            }
            return event;
        });
        QCOMPARE(changedSellersIn(log), "1 2 1 1 2");
        QCOMPARE(doubtsIn(log), QStringList());
    }

    void marksAnUnknownEventUnlessItIsIgnorable()
    {
        const qsizetype offset = secondEventOffset();
        QCOMPARE(doubtsIn(QByteArray(m_log).insert(offset, madeUpEvent(99, LogEvent::ignorableFlag))), QStringList());
        QCOMPARE(doubtsIn(QByteArray(m_log).insert(offset, madeUpEvent(99, 0))),
                 {QString("sample.000001, offset %1: an event of the unknown type 99 was skipped.").arg(offset)});
    }

    void marksAnIncident()
    {
        QVERIFY(
            doubtsIn(m_log.insert(secondEventOffset(), madeUpEvent(26, 0))).value(0).contains("changes are missing"));
    }

    void stopsWhereMariaDbBeginsToEncrypt()
    {
        QTemporaryFile file;
        QVERIFY(file.open());
        file.write(m_log.insert(secondEventOffset(), madeUpEvent(164, 0)));
        file.close();
        BinlogFileReader reader(LocalBinlog::inspect(file.fileName()));
        reader.next();
        try {
            reader.next();
            QFAIL("It read on.");
        } catch (const Error &error) {
            QVERIFY(error.message().contains(QString("offset %1: the binlog is encrypted").arg(secondEventOffset())));
        }
    }
};

JOINWATCH_SUITE(BinlogEventsTest)
#include "binlog_events_test.moc"
