#include "models/pipeline/pipeline_file.h"
#include "tests/support/dialog_driver.h"
#include "tests/support/suite.h"
#include "ui/setup/notice.h"
#include "ui/setup/setup_dialog.h"
#include "ui/theme/theme.h"

#include <QClipboard>
#include <QCompleter>
#include <QLabel>
#include <QPushButton>

using namespace joinwatch;

/// The test plays the back end, so that it decides when each answer comes. setup_flow uses the real one.
class SetupDialogTest : public QObject
{
    Q_OBJECT

    static const char *const everySetting;

    std::unique_ptr<SetupDialog> m_dialog;
    std::optional<test::DialogDriver> m_user;
    QList<SetupRequest> m_requests;

    void open(const SetupDraft &draft = {})
    {
        m_requests.clear();
        m_dialog = std::make_unique<SetupDialog>(draft);
        m_user.emplace(*m_dialog);
        connect(m_dialog.get(), &SetupDialog::requested, this,
                [this](const SetupRequest &request) { m_requests << request; });
        m_dialog->show();
        QVERIFY(QTest::qWaitForWindowActive(m_dialog.get()));
    }

    void answer(const SetupRequest &request, const SetupAnswer::Result &result)
    {
        m_dialog->answer({request.job, request.ticket, result});
    }

    void answerLast(SetupJob job, const SetupAnswer::Result &result)
    {
        const SetupRequest request = m_requests.last();
        QCOMPARE(request.job, job);
        answer(request, result);
    }

    void connectToShop()
    {
        m_user->click("Connect");
        answerLast(SetupJob::Connect, ServerOutline{"MySQL", {"shop"}});
        answerLast(SetupJob::ReadSchema, SchemaOutline{{"sellers", 10, {"id", "city_id"}, {"id"}},
                                                       {"items", 900, {"id", "seller_id"}, {"id"}},
                                                       {"cities", 3, {"id"}, {"id"}}});
    }

    QString notice() const { return m_dialog->findChild<Notice *>()->text(); }

    /// Takes the first name that is offered.
    void complete(const QString &label) const
    {
        QAbstractItemView *popup = m_user->get<QLineEdit>(label).findChild<QCompleter *>()->popup();
        QVERIFY(popup->isVisible());
        QTest::keyClick(popup, Qt::Key_Down);
        QTest::keyClick(popup, Qt::Key_Return);
        QVERIFY(!popup->isVisible());
    }

    static constexpr Time editedAt{Seconds(1'798'851'600)};

private slots:
    void initTestCase() { installTheme(); }
    void cleanup() { m_dialog.reset(); }

    void theKeyboardGoesOnToTheTablesAfterPinningACertificate()
    {
        open();
        m_user->click("Connect");
        answerLast(SetupJob::Connect, SetupFailure{.message = "Not verified.", .fingerprint = QString(40, u'A')});
        auto &pin = m_user->get<QPushButton>("Pin this certificate");
        pin.setFocus();
        QTest::keyClick(&pin, Qt::Key_Space);
        answerLast(SetupJob::Connect, ServerOutline{"MySQL", {"shop"}});
        answerLast(SetupJob::ReadSchema, SchemaOutline{{"items", 900, {"id"}, {"id"}}});
        QCOMPARE(m_dialog->focusWidget(), &m_user->get<QLineEdit>("Find a table"));
    }

    void keepsEverySettingThatTheUserDoesNotTouch()
    {
        open(SetupDraft::ofFile("/pipelines/shop.toml", everySetting, editedAt));
        connectToShop();
        for (int step = 0; step < 5; ++step) {
            m_user->clickStep(step);
            for (int field = 0; field < 25; ++field) {
                QTest::keyClick(m_dialog->focusWidget(), Qt::Key_Tab);
            }
        }
        m_user->clickStep(2);
        m_user->choose("Search side", "A");
        QTest::keyClick(&m_user->get<QComboBox>("Search side"), Qt::Key_Up);
        m_user->clickStep(3);
        m_user->type("Triggered writes, TPS", "2,100");
        m_user->click("Save");

        Pipeline expected = parsePipeline(everySetting, {});
        expected.limits.earlier = {{editedAt, expected.limits.combinedTps, expected.limits.triggeredTps}};
        expected.limits.triggeredTps = 2100;
        QCOMPARE(m_requests.last().job, SetupJob::Save);
        QCOMPARE(writePipeline(m_requests.last().draft.pipeline()), writePipeline(expected));
    }

    void correctsALimitForThePastOnRequest()
    {
        open(SetupDraft::ofFile("/pipelines/shop.toml", everySetting, editedAt));
        connectToShop();
        m_user->clickStep(3);
        m_user->type("Triggered writes, TPS", "2,100");
        m_user->click("A change to these two holds from now, not for the past");
        m_user->click("Save");
        QCOMPARE(m_requests.last().draft.pipeline().limits.at(editedAt - Seconds(1)).triggeredTps, 2100);
    }

    void splitsAnAddressPastedWithItsPort()
    {
        open();
        m_user->type("Host", " db.invalid:3307 ");
        m_user->pressEnter();
        QCOMPARE(m_requests.last().draft.mysql.host, "db.invalid");
        QCOMPARE(m_requests.last().draft.mysql.port, 3307);
    }

    void dropsAnAnswerAboutAnotherServer()
    {
        open();
        m_user->type("Host", "first.invalid");
        m_user->pressEnter();
        m_user->type("Host", "second.invalid");
        answer(m_requests.first(), ServerOutline{"first", {"shop"}});
        m_user->pressEnter();
        answer(m_requests.first(), ServerOutline{"first", {"shop"}});
        QCOMPARE(m_dialog->step(), SetupStep::Connect);
        answerLast(SetupJob::Connect, ServerOutline{"second", {"a", "b"}});
        QCOMPARE(m_dialog->step(), SetupStep::Tables);
    }

    void showsFactsOnlyBesideTheJoinsThatTheyBelongTo()
    {
        open();
        connectToShop();
        QCOMPARE(m_user->rows("Tables"), QStringList({"items | 900", "sellers | 10", "cities | 3"}));
        m_user->clickRow("Tables", "sellers");
        const SetupRequest stale = m_requests.last();
        m_user->clickRow("Tables", "items");
        answer(stale, std::vector<JoinFacts>{{}, {3.3, true}});
        QCOMPARE(m_user->rows("Joins").value(1),
                 "[x] sellers | sellers.id = items.seller_id | – | – | – | column name");

        m_user->clickRow("Joins", "cities");
        answerLast(SetupJob::MeasureJoins, std::vector<JoinFacts>{{}, {9, true}, {.ratio = 300, .sample = {8, 1}}});
        QCOMPARE(
            m_user->rows("Joins").mid(1),
            QStringList({"[x] sellers | sellers.id = items.seller_id | 9 : 1 | yes | – | column name",
                         "[x] cities | cities.id = sellers.city_id | ◆ 300 : 1 | ◆ none | ◆ 1 of 8 | column name"}));
    }

    void picksATableFromTheKeyboard()
    {
        open();
        connectToShop();
        m_user->type("Find a table", "ITE");
        m_user->pressEnter();
        QCOMPARE(m_dialog->step(), SetupStep::Tables);
        QCOMPARE(m_dialog->draft().pipeline().tables(), QStringList({"items", "sellers"}));
        m_user->pressEnter();
        QCOMPARE(m_dialog->step(), SetupStep::Search);
    }

    void keepsTheJoinsOfATableThatIsPickedAgain()
    {
        open();
        connectToShop();
        m_user->clickRow("Tables", "items");
        m_user->click("Add a join");
        m_user->click("Save and watch");
        QVERIFY2(notice().contains("table"), qPrintable(notice()));
        m_user->type("Table", "crm.brands");
        m_user->type("Foreign key", "shop, brand");
        m_user->type("Filter", "state=1");
        m_user->clickRow("Tables", "cities");
        m_user->clickRow("Tables", "items");
        m_user->click("Save and watch");
        QVERIFY(writePipeline(m_requests.last().draft.pipeline())
                    .contains("table = \"crm.brands\"\nfilter = \"state=1\"\nforeign_key = [\"shop\", \"brand\"]"));
    }

    void setsTheFormOfTheIdAndAnInnerJoinWithCompletedNames()
    {
        open();
        connectToShop();
        m_user->clickRow("Tables", "items");
        m_user->type("Id prefix", "item-");
        m_user->type("Id separator", "\"\"");
        m_user->click("Add a join");
        m_user->type("Table", "CIT");
        complete("Table");
        m_user->type("Foreign key", "id, sel");
        complete("Foreign key");
        m_user->choose("Join", "I");

        const std::vector<Role> roles = m_dialog->draft().pipeline().roles;
        QCOMPARE(m_dialog->step(), SetupStep::Tables);
        QVERIFY(roles.front().idPrefix == "item-" && roles.front().idSeparator == "");
        QVERIFY(roles.back()
                == Role({.table = "cities", .parent = 0, .foreignKey = {"id", "seller_id"}, .inner = true}));
    }

    void asksForIndexesOnceAndGoesOnWithoutThem()
    {
        open();
        m_user->clickStep(2);
        m_user->choose("Search side", "O");
        m_user->type("URL", "https://search.invalid");
        m_user->type("Index or alias", "good");
        QCOMPARE(m_requests.size(), 1);
        answerLast(SetupJob::ListIndexes, SetupFailure{"Forbidden"});
        QCOMPARE(notice(), "");

        m_user->type("User", "reader");
        m_user->type("Index or alias", "good");
        answerLast(SetupJob::ListIndexes, IndexList{{"logs", "shop_goods"}});
        complete("Index or alias");
        QCOMPARE(m_dialog->draft().openSearch.index, "shop_goods");
    }

    void savesOnlyTheFieldsThatTheUserChanges()
    {
        open(SetupDraft::ofFile("/pipelines/shop.toml", everySetting, editedAt));
        m_user->clickStep(2);
        m_user->click("Learn");
        answerLast(SetupJob::LearnFields,
                   LearnedFields{{{{"price", "cost"}, {"title", "name"}}, {{"name", ""}}, {{"name", "city"}}}});
        QCOMPARE(m_user->rows("Fields"),
                 QStringList({"items_*.price | cost | learned", "items_*.title | name | pipeline",
                              "卖家.name | – | no field fits", "卖家.rating | – | not compared",
                              "cities.name | city | learned"}));
        m_user->choose("Compared", "N");
        m_user->clickRow("Fields", "卖家.name");
        m_user->type("Field", "seller");

        Pipeline expected = parsePipeline(everySetting, {});
        expected.roles[0].notCompared = QStringList{"price"};
        expected.roles[1].fields = {{"name", "seller"}};
        QCOMPARE(writePipeline(m_dialog->draft().pipeline()), writePipeline(expected));
    }

    void staysOnAFieldThatHoldsAMistake()
    {
        open(SetupDraft::ofFile("/pipelines/shop.toml", everySetting, editedAt));
        m_user->type("Port", "70000");
        m_user->pressEnter();
        QVERIFY(notice().startsWith("Port: "));
        m_user->type("Port", "");
        m_user->clickStep(3);
        for (const char *text : {"1,5", "-3", "", "inf", "many"}) {
            m_user->type("Fan-out N", text);
            m_user->click("Save");
            m_user->clickStep(0);
            QVERIFY2(notice().startsWith("Fan-out N: "), text);
            QCOMPARE(m_dialog->step(), SetupStep::Limits);
        }
        QVERIFY(m_requests.isEmpty());
    }

    void doesNotEnforceLimitsOnOpenSearchByDefault()
    {
        open();
        m_user->clickStep(2);
        m_user->choose("Search side", "O");
        m_user->clickStep(3);
        QVERIFY(!m_user->get<QAbstractButton>("The sync really throttles at these limits").isChecked());
    }

    void copiesAWholeFixAndShowsNamesAsText()
    {
        open(SetupDraft::ofFile("/pipelines/shop.toml", everySetting, editedAt));
        m_user->clickStep(4);
        const QString fix = QString("ALTER TABLE `<b>`;\n").repeated(20).trimmed();
        answerLast(SetupJob::Check, Findings{{Finding::Level::Warning, "Indexes", "<img src=x>", "Run:", fix}});
        m_user->click("Copy");
        QCOMPARE(QGuiApplication::clipboard()->text(), fix);
        const QList<QLabel *> labels = m_dialog->findChildren<QLabel *>();
        const auto shown = std::ranges::find(labels, "<img src=x>", &QLabel::text);
        QVERIFY(shown != labels.end());
        QCOMPARE((*shown)->textFormat(), Qt::PlainText);
    }
};

// Below the class, because moc cannot read a raw string that holds quotes.
const char *const SetupDialogTest::everySetting = R"(
    name = "shop search"
    [mysql]
    host = "db.invalid"
    port = 3307
    socket = "run/db.sock"
    option_file = "~/my file.cnf"
    user = "monitor"
    password_env = "SHOP_PASSWORD"
    database = "shop"
    tls = "pinned"
    tls_ca = "ca.pem"
    tls_fingerprint = "AB:CD"
    tls_cert = "client.pem"
    tls_key = "client.key"
    method = "binlog"
    census = false
    [primary]
    table = "items_*"
    key = "sku"
    filter = "state=1,kind!='draft'"
    fields = { title = "name" }
    id_prefix = "item "
    id_separator = ""
    [[secondary]]
    table = "crm.sellers"
    alias = "卖家"
    foreign_key = ["shop", "seller, id"]
    columns = ["name", "rating"]
    not_compared = "rating"
    inner = true
    [[secondary]]
    table = "cities"
    parent = "卖家"
    foreign_key = "city_id"
    [limits]
    combined_tps = 1500.125
    fanout = 12
    source_mb_per_s = 0.3
    capacity_tps = 1800
    enforced = true
    [search]
    kind = "opensearch"
    url = "https://search.invalid"
    index = "items"
    user = "reader"
    password_env = "SEARCH_PASSWORD"
    tls_ca = "search.pem"
    tls_fingerprint = "EF"
    probe = false
)";

JOINWATCH_SUITE(SetupDialogTest)
#include "setup_dialog_test.moc"
