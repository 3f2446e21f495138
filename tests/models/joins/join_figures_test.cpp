#include "models/ticket/ticket.h"
#include "models/views/joins.h"
#include "models/views/scene.h"
#include "tests/support/scenario.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace joinwatch;
using namespace joinwatch::test;
using namespace std::chrono_literals;

/// What a census of each shape of join comes to on the map, in the safe pace and in the ticket.
class JoinFiguresTest : public QObject
{
    Q_OBJECT

    /// 1,000 items with three links each, to 20 tags.
    static Scenario taggedItems()
    {
        Pipeline pipeline = Scenario::shop();
        pipeline.roles = {{.table = "items"},
                          {.table = "links", .key = {"item_id"}, .parent = 0, .foreignKey = {"id"}},
                          {.table = "tags", .parent = 1, .foreignKey = {"tag_id"}, .inner = true}};
        Scenario scenario(pipeline);
        Census links{1, true, 1, 1000, 3000, {{1, 1000}}};
        links.isFromMany = false;
        links.isToMany = true;
        links.documentsPerRow = 1;
        Census tags{2, true, 1, 1000, 20, {{150, 20}}};
        tags.documentsPerRow = 150;
        scenario.observation.apply({.censuses = {links, tags}});
        scenario.run(60s, {});
        return scenario;
    }

    static std::vector<JoinNode> mapOf(const Scenario &scenario)
    {
        return joinNodesOf(Scene(scenario.observation, {Scenario::start, scenario.now}, std::nullopt, QTimeZone::utc(),
                                 Masking::Shown));
    }

private slots:
    void theMapShowsEachEdgesDirection()
    {
        const std::vector<JoinNode> nodes = mapOf(taggedItems());
        QCOMPARE(nodes[1].ratio, "1 : 3");
        QCOMPARE(std::pair(nodes[1].isFromMany, nodes[1].isToMany), std::pair(false, true));
        QVERIFY(nodes[1].explanation.contains("One to many."));
        QCOMPARE(nodes[2].ratio, "150 : 1");
        QCOMPARE(std::pair(nodes[2].isFromMany, nodes[2].isToMany), std::pair(true, false));
        QVERIFY(nodes[2].isRatioRisk);
        QVERIFY(nodes[2].largestKey.isEmpty());
    }

    void anEdgeWithinTheLimitIsMarkedByItsLargestKey()
    {
        Scenario scenario;
        scenario.observation.apply({.censuses = {{1, true, 1, 40'000, 5000, {{7, 4999}, {4000, 1}}}}});
        scenario.run(10s, {});
        const JoinNode sellers = mapOf(scenario)[1];
        QCOMPARE(sellers.ratio, "8 : 1");
        QVERIFY(!sellers.isRatioRisk);
        QCOMPARE(sellers.largestKey, "max 4,000");
    }

    void onlyTheJoinThatTheVerdictBlamesIsMarked()
    {
        const std::vector<JoinNode> inIncident = mapOf(Scenario::brandsJob());
        QVERIFY(inIncident[Scenario::brands].isBlamed && !inIncident[Scenario::sellers].isBlamed);
        QVERIFY(std::ranges::none_of(mapOf(taggedItems()), &JoinNode::isBlamed));
    }

    void theSafePaceThroughALinkTableGoesByDocuments()
    {
        const std::vector<TableFigures> tables = taggedItems().analysis().tables;
        QCOMPARE(std::ranges::find(tables, "tags", &TableFigures::name)->safePace, 0.9 * 1000 / 150);
        QCOMPARE(std::ranges::find(tables, "links", &TableFigures::name)->safePace, 0.9 * 1000);
    }

    void theTicketNamesOneToManyAndInnerJoins()
    {
        const Scenario scenario = taggedItems();
        const Analysis analysis = scenario.analysis();
        const QString text = draftTicket(scenario.observation, analysis, advise(scenario.observation, analysis)).text;
        QVERIFY2(text.contains("The join to links is one-to-many, with 3 of its rows"), qPrintable(text));
        QVERIFY(text.contains("The join to tags is an inner join: a row of links"));
        QVERIFY(text.contains("primary rows per row 150, largest N 150"));
        QVERIFY(!text.contains("The join to tags is one-to-many"));
    }
};

JOINWATCH_SUITE(JoinFiguresTest)
#include "join_figures_test.moc"
