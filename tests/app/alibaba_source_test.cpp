#include "app/search/alibaba/standstill.h"
#include "tests/support/alibaba_stand_in.h"
#include "tests/support/error_message.h"
#include "tests/support/search_run.h"
#include "tests/support/suite.h"

namespace joinwatch::test {

using namespace std::chrono_literals;

/// Against a stand-in, since no Alibaba Cloud account is at hand.
class AlibabaSourceTest : public QObject
{
    Q_OBJECT

    static constexpr const char *primaryDelay = "app_realtime_write_latency";
    static constexpr const char *secondaryDelay = "app_realtime_trigger_latency";

    std::unique_ptr<AlibabaStandIn> m_cloud;
    Pipeline m_pipeline;

    static QList<double> secondsOf(const std::vector<DelaySample> &delays, Side side)
    {
        QList<double> seconds;
        for (const DelaySample &sample : delays) {
            if (sample.side == side) {
                seconds << sample.delay.count();
            }
        }
        return seconds;
    }

    SearchHealth healthAfterOneRound(const QString &keychain = {}) const
    {
        SearchRun run(m_pipeline, keychain);
        return run.finish() ? run.health : SearchHealth();
    }

private slots:
    void init()
    {
        m_cloud = std::make_unique<AlibabaStandIn>();
        AlibabaStandIn::exportKey();
        m_pipeline.mysql.database = "mall";
        m_pipeline.roles = {
            {.table = "goods_*", .key = {"id"}, .fields = {{"id", "goods_id"}}},
            {.table = "shops", .fields = {{"name", "shop_name"}}, .parent = 0, .foreignKey = {"shop_id"}},
        };
        m_pipeline.search = {.kind = SearchKind::Alibaba,
                             .probe = false,
                             .region = "cn-hangzhou",
                             .app = "shop_search",
                             .endpoint = m_cloud->url()};
    }

    void readsIdsSizeAndTheFiguresOfTheLookBack()
    {
        m_cloud->documents = {{}, {}, {}};
        m_cloud->datapointsPerPage = 2;
        m_cloud->addDatapoint(secondaryDelay, 2h, {{"Average", 1}});
        m_cloud->addDatapoint(secondaryDelay, 50min, {{"Average", 8'500}});
        m_cloud->addDatapoint(secondaryDelay, 20min, {{"Average", 1'200'000}});
        m_cloud->addDatapoint(secondaryDelay, 2min, {{"Average", 60'000}});
        m_cloud->addDatapoint(primaryDelay, 2min, {{"Maximum", 2'000}, {"Average", 500}});
        m_cloud->addDatapoint("app_write_rate_limit_qps", 20min, {{"Average", 12.5}});
        m_cloud->addDatapoint("DocSizebyApp", 3min, {{"Maximum", 4'096}});

        SearchRun run(m_pipeline);
        QVERIFY(run.finish());
        QCOMPARE(run.health.problem, "");
        QCOMPARE(run.health.instanceId, "ops-test");
        QCOMPARE(run.health.versionId, "7001");
        QCOMPARE(run.health.documents, 3);
        QCOMPARE(run.health.bytes, 4'096);
        QCOMPARE(secondsOf(run.delays, Side::Secondary), QList<double>({8.5, 1'200, 60}));
        QCOMPARE(secondsOf(run.delays, Side::Primary), QList<double>{2});
        QCOMPARE(run.delays.front().period, 60s);
        QCOMPARE(run.throttles.size(), 1);
        QCOMPARE(run.throttles.front().perSecond, 12.5);
        QCOMPARE(run.throttles.front().range.length(), 60s);
        QVERIFY(run.health.findings.empty());
        QVERIFY(run.deliveries.empty());
    }

    void readingFurtherBackFetchesEachDatapointOnce()
    {
        m_cloud->addDatapoint(secondaryDelay, 2h, {{"Average", 7'000}});
        m_cloud->addDatapoint(secondaryDelay, 2min, {{"Average", 3'000}});
        SearchRun run(m_pipeline);
        QVERIFY(run.waitForRounds(1));

        m_cloud->addDatapoint(secondaryDelay, 0min, {{"Average", 5'000}});
        const Time now = secondOf(localNow());
        run.source->observe({.coverage = {{{now - 3h, now - 1h}}}});
        QVERIFY(run.finish());
        QCOMPARE(secondsOf(run.delays, Side::Secondary), QList<double>({3, 7, 5}));
    }

    void noDataIsUnknownAndNotZero()
    {
        m_cloud->addDatapoint(primaryDelay, 2min, {{"Maximum", QJsonValue::Null}});
        m_cloud->addDatapoint(secondaryDelay, 2min, {{"Average", 9e6}, {"appId", "a version being built"}});
        SearchRun run(m_pipeline);
        QVERIFY(run.finish());
        QCOMPARE(run.health.state, ConnectionState::Live);
        QVERIFY(run.delays.empty());
        QVERIFY(!run.health.bytes);
    }

    void metricNamesAndUnitsAreDiscovered()
    {
        m_cloud->metrics = {{"RealtimeTriggerLatencyByApp", "s"}};
        m_cloud->addDatapoint("RealtimeTriggerLatencyByApp", 2min, {{"Average", 90}});
        SearchRun run(m_pipeline);
        QVERIFY(run.finish());
        QCOMPARE(secondsOf(run.delays, Side::Secondary), QList<double>{90});
    }

    void meteredCallsAreNotRepeatedWithinThePeriodAndNothingIsSearched()
    {
        SearchRun run(m_pipeline);
        QVERIFY(run.waitForRounds(1));
        const QByteArrayList firstRound = m_cloud->actions;
        QVERIFY(run.finish());
        QCOMPARE(m_cloud->actions, firstRound);
        QVERIFY(m_cloud->searches.isEmpty());
    }

    void cloudMonitorFailsAlone()
    {
        m_cloud->forbidden = {"DescribeMetricMetaList"};
        const SearchHealth health = healthAfterOneRound();
        QCOMPARE(health.state, ConnectionState::Live);
        QCOMPARE(health.documents, 0);
        QVERIFY_MENTIONS(health.problem, "AliyunCloudMonitorReadOnlyAccess");
    }

    void throttlingIsWaitedOut()
    {
        m_cloud->throttled["DescribeMetricList"] = 1;
        m_cloud->addDatapoint(primaryDelay, 2min, {{"Maximum", 2'000}});
        SearchRun run(m_pipeline);
        QVERIFY(run.waitForRounds(1));
        QVERIFY_MENTIONS(run.health.problem, "throttling");
        QTRY_COMPARE_WITH_TIMEOUT(run.delays.size(), 1, SearchRun::patience);
        QCOMPARE(run.health.problem, "");
    }

    void theServersOwnWaitIsKept()
    {
        m_cloud->throttled["DescribeMetricList"] = 1;
        m_cloud->retryAfter = 4min;
        SearchRun run(m_pipeline);
        QVERIFY(run.waitForRounds(3));
        QCOMPARE(m_cloud->actions.count("DescribeMetricList"), 1);
    }

    void aBadKeyIsNamedWithWhereItCameFrom()
    {
        AlibabaStandIn::exportKey("otherId");
        QVERIFY_MENTIONS(healthAfterOneRound().problem, "AccessKey id from the ALIBABA_CLOUD_* variables is unknown");

        AlibabaStandIn::exportKey({}, {});
        const SearchHealth typed = healthAfterOneRound(AlibabaStandIn::accessKeyId + QString(":mistyped"));
        QVERIFY_MENTIONS(typed.problem, "AccessKey secret from the keychain");
        QVERIFY(typed.loginRefused);
    }

    void anExpiredTokenIsNamedButNotShownAndItsRenewalIsPickedUp()
    {
        m_cloud->securityToken = "renewed-token";
        AlibabaStandIn::exportKey(AlibabaStandIn::accessKeyId, AlibabaStandIn::accessKeySecret, "lapsed-token");
        SearchRun run(m_pipeline);
        QVERIFY(run.waitFor(ConnectionState::Failed));
        QVERIFY_MENTIONS(run.health.problem, "has expired");
        QVERIFY(!run.health.problem.contains("lapsed-token"));

        AlibabaStandIn::exportKey(AlibabaStandIn::accessKeyId, AlibabaStandIn::accessKeySecret, "renewed-token");
        QVERIFY(run.finish());
        QCOMPARE(run.health.state, ConnectionState::Live);
    }

    void aMissingPermissionNamesThePolicy()
    {
        m_cloud->forbidden = {"DescribeAppGroup"};
        QVERIFY_MENTIONS(healthAfterOneRound().problem, "AliyunOpenSearchReadOnlyAccess");
    }

    void aSkewedClockIsNamedWithItsSize()
    {
        m_cloud->clockAhead = 40min;
        QVERIFY_MENTIONS(healthAfterOneRound().problem, "clock is 40 minutes off");
    }

    void aWrongRegionIsNamed()
    {
        m_cloud->applications.clear();
        QVERIFY_MENTIONS(healthAfterOneRound().problem, "no application shop_search in the region cn-hangzhou");
    }

    void rubbishIsNoFigure()
    {
        const HttpStandIn portal(
            [](const auto &) { return HttpStandIn::reply(200, QByteArray("<html>Log in</html>")); });
        m_pipeline.search->endpoint = portal.url();
        const SearchHealth health = healthAfterOneRound();
        QCOMPARE(health.state, ConnectionState::Failed);
        QVERIFY_MENTIONS(health.problem, "not Alibaba Cloud's JSON");
    }

    void anApplicationThatTakesNoWritesIsNamed_data()
    {
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("lockMode");
        QTest::addColumn<bool>("isOverQuota");
        QTest::addColumn<QString>("said");
        QTest::newRow("frozen") << "frozen" << "Unlock" << false << "shop_search is frozen";
        QTest::newRow("locked") << "normal" << "LockByExpiration" << false << "is locked (LockByExpiration)";
        QTest::newRow("over quota") << "normal" << "Unlock" << true << "over its storage quota";
    }

    void anApplicationThatTakesNoWritesIsNamed()
    {
        QFETCH(QString, status);
        QFETCH(QString, lockMode);
        QFETCH(bool, isOverQuota);
        QFETCH(QString, said);
        m_cloud->status = status;
        m_cloud->lockMode = lockMode;
        m_cloud->isOverQuota = isOverQuota;
        SearchRun run(m_pipeline);
        QVERIFY(run.waitForRounds(1));
        QVERIFY(run.finish());
        QCOMPARE(std::ranges::count(run.events, EventKind::WritesRefused, &Event::kind), 1);
        QCOMPARE(std::ranges::count(run.events, EventKind::WritesAccepted, &Event::kind), 0);
        QVERIFY_MENTIONS(describe(std::ranges::find(run.events, EventKind::WritesRefused, &Event::kind)->cause), said);
    }

    void aRunningApplicationEndsAnEarlierRefusal()
    {
        SearchRun run(m_pipeline);
        QVERIFY(run.finish());
        QCOMPARE(std::ranges::count(run.events, EventKind::WritesAccepted, &Event::kind), 1);
    }

    void theStatisticsFailAlone()
    {
        m_cloud->forbidden = {"DescribeAppStatistics"};
        m_cloud->addDatapoint(primaryDelay, 2min, {{"Maximum", 2'000}});
        SearchRun run(m_pipeline);
        QVERIFY(run.finish());
        QCOMPARE(run.health.state, ConnectionState::Live);
        QVERIFY(!run.health.documents);
        QCOMPARE(run.delays.size(), 1);
        QVERIFY_MENTIONS(run.health.problem, "AliyunOpenSearchReadOnlyAccess");
    }

    void aTableThatThePipelineLeavesOutIsNamed()
    {
        m_pipeline.roles.pop_back();
        const SearchHealth health = healthAfterOneRound();
        QCOMPARE(health.findings.size(), 1);
        QVERIFY_MENTIONS(describe(health.findings.front()),
                         "leaves out part of the application shop_search: mall.shops.");
    }

    void aStandstillIsToldOnceAndOnlyLongAfterTheFigureProvedAlive()
    {
        const Time start{1'000'000s};
        const auto stillSeconds = [&](const QStringList &valueEachMinute) {
            alibaba::Standstill standstill;
            Seconds still{};
            for (qsizetype minute = 0; minute < valueEachMinute.size(); ++minute) {
                still += standstill.take(start + minute * 1min, valueEachMinute[minute]).length();
            }
            return still;
        };
        QCOMPARE(stillSeconds(QStringList(60, "a")), 0s);
        QCOMPARE(stillSeconds(QStringList{"a", "b"} + QStringList(6, "c")), 0s);
        QCOMPARE(stillSeconds(QStringList{"a", "b"} + QStringList(9, "c")), 3min);
        // A figure that Alibaba Cloud refreshed only every half hour would stand still all the time.
        QCOMPARE(
            stillSeconds(QStringList(30, "a") + QStringList(30, "b") + QStringList(30, "c") + QStringList(30, "d")),
            0s);
    }
};

JOINWATCH_SUITE(AlibabaSourceTest)

} // namespace joinwatch::test

#include "alibaba_source_test.moc"
