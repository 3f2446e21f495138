#include "models/alerts/webhook.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

namespace joinwatch {

using namespace std::chrono_literals;
using test::Scenario;

class AlertTest : public QObject
{
    Q_OBJECT

    /// A letter for each ten seconds: ok, near a limit, warning, unknown, critical, or critical because stopped. Gives
    /// the same letters where something is posted, and dots elsewhere.
    static QString postsFor(const QString &story)
    {
        const QMap<QChar, Status> statuses{
            {'o', Status::Ok}, {'n', Status::Warning}, {'w', Status::Warning}, {'u', Status::Unknown}};
        const QMap<QChar, Diagnosis> diagnoses{
            {'o', Diagnosis::Healthy}, {'n', Diagnosis::NearLimit}, {'s', Diagnosis::SyncStopped}};
        AlertGate gate;
        QString posts(story.size(), u'.');
        for (int second = 0; second < 10 * story.size(); second += 2) {
            const QChar letter = story[second / 10];
            const Diagnosis diagnosis = diagnoses.value(letter, Diagnosis::ThrottledByFanout);
            if (gate.follow(statuses.value(letter, Status::Critical), diagnosis, Scenario::start + Seconds(second))) {
                posts[second / 10] = letter;
            }
        }
        return posts;
    }

    static Webhook webhookAs(WebhookFormat format, const QByteArray &secret = {})
    {
        return {format, QUrl("https://chat.example/robot/send?access_token=0123456789abcdef"), secret};
    }

    static QJsonObject bodyOf(const WebhookPost &post) { return QJsonDocument::fromJson(post.json).object(); }

    static Alert hostile()
    {
        return {.pipeline = "shop\n<at user_id=\"all\">",
                .time = Scenario::start,
                .status = Status::Critical,
                .verdict = "R&D <!channel> " + QString(2000, u'表')};
    }

private slots:
    void postsOnceWhenAStatusHasHeld_data()
    {
        QTest::addColumn<QString>("story");
        QTest::addColumn<QString>("posts");
        const auto row = [](const char *name, const QString &story, const QString &posts) {
            QTest::newRow(name) << story << posts;
        };
        row("all is well", "oooooooooo", "..........");
        row("a blip", "oocoouoooo", "..........");
        row("trouble and recovery", "occccooooooooo", "..c........o..");
        row("trouble from the start", "cccc", ".c..");
        row("a lull is no recovery", "cccoooocccc", ".c.........");
        row("a status that hovers", "wcwcwcwcwcwc", "..w.........");
        row("it gets worse", "wwwccc", ".w..c.");
        row("going blind is no recovery", "cccuuuuuuuu", ".c.......u.");
        row("the sync stops during a backlog", "cccssssssss", ".c.......s.");
        row("search is late under a standing warning", "nnnwwwwwwwnnnnnnn", ".n.......w......n");
    }

    void postsOnceWhenAStatusHasHeld()
    {
        QFETCH(QString, story);
        QTEST(postsFor(story), "posts");
    }

    void namesTheCauseButNoKey()
    {
        Scenario scenario;
        scenario.run(60s, {.primary = 100});
        scenario.observation.apply({.keys = {{scenario.now, Scenario::sellers, "alice@example.com", 1, 900'000}}});
        scenario.commit(Scenario::sellers, 1, 900'000);
        scenario.run(30s, {.primary = 100});
        const Alert alert = alertOf(scenario.observation, scenario.analysis(), Status::Ok, scenario.now);
        const WebhookPost post = postOf(webhookAs(WebhookFormat::Json), alert, scenario.now);
        QCOMPARE(bodyOf(post)["status"], "critical");
        QCOMPARE(bodyOf(post)["previous_status"], "ok");
        QCOMPARE(bodyOf(post)["diagnosis"], "throttled_by_fanout");
        QVERIFY2(post.json.contains("of sellers") && post.json.contains("#1"), post.json.constData());
        QVERIFY(!post.json.contains("alice"));
    }

    void namesStayTextAndFit()
    {
        const auto bodyAs = [](WebhookFormat format) {
            return QJsonValue(bodyOf(postOf(webhookAs(format), hostile(), Scenario::start)));
        };
        const QString slack = bodyAs(WebhookFormat::Slack)["text"].toString();
        QVERIFY(slack.contains("R&amp;D"));
        QCOMPARE(bodyAs(WebhookFormat::Slack)["mrkdwn"], false);
        const QString wecom = bodyAs(WebhookFormat::WeCom)["text"]["content"].toString();
        QVERIFY(wecom.toUtf8().size() <= 2048);
        for (const QString &text : {slack, wecom, bodyAs(WebhookFormat::Feishu)["content"]["text"].toString()}) {
            QVERIFY(text.startsWith("JoinWatch") && !text.contains('<'));
            QCOMPARE(text.count('\n'), 1);
        }
    }

    /// The expected values come from Python's hmac.
    void signsAsEachServiceAsks()
    {
        const PreciseTime now = Scenario::start + 250ms;
        QCOMPARE(postOf(webhookAs(WebhookFormat::DingTalk, "SECexample"), hostile(), now).url.toEncoded(),
                 "https://chat.example/robot/send?access_token=0123456789abcdef&timestamp=1798851600250"
                 "&sign=emdcDvJMQ3sk%2Fpy2xAT0EsemNfjCRvUbeDM68vvNfKE%3D");
        const QJsonObject feishu = bodyOf(postOf(webhookAs(WebhookFormat::Feishu, "SECexample"), hostile(), now));
        QCOMPARE(feishu["timestamp"], "1798851600");
        QCOMPARE(feishu["sign"], "GfOii3my8sP0dDenwLfQv3aRQ0ktQhIoTnUFrg+4EkU=");
    }

    void tellsARefusalFromSuccess()
    {
        using enum WebhookFormat;
        QCOMPARE(refusalIn(webhookAs(Json), 204, {}), QString());
        QCOMPARE(refusalIn(webhookAs(Slack), 200, "ok"), QString());
        QCOMPARE(refusalIn(webhookAs(WeCom), 200, R"({"errcode":0,"errmsg":"ok"})"), QString());
        QCOMPARE(refusalIn(webhookAs(Feishu), 200, R"({"code":0,"msg":"success"})"), QString());
        QCOMPARE(refusalIn(webhookAs(Feishu), 200, R"({"StatusCode":0,"StatusMessage":"success"})"), QString());
        QVERIFY(refusalIn(webhookAs(Slack), 410, "channel_is_archived").contains("410: channel_is_archived"));
        QVERIFY(refusalIn(webhookAs(DingTalk), 200, R"({"errcode":310000,"errmsg":"bad"})").contains("310000: bad"));
        QVERIFY(refusalIn(webhookAs(Feishu), 200, R"({"code":19021,"msg":"bad"})").contains("19021: bad"));
        QVERIFY(refusalIn(webhookAs(DingTalk), 200, "ok").contains("--webhook-format"));
        QVERIFY(!refusalIn(webhookAs(Json), 404, "No /robot/send?access_token=0123456789abcdef").contains("012345"));
    }
};

JOINWATCH_SUITE(AlertTest)

} // namespace joinwatch

#include "alert_test.moc"
