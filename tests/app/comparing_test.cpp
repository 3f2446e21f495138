#include "app/search/compare/computed_fields.h"
#include "app/search/compare/identity.h"
#include "app/search/compare/left_out.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include <random>

namespace joinwatch::test {

using namespace std::chrono_literals;

/// The parts of the comparer that need no server.
class ComparingTest : public QObject
{
    Q_OBJECT

    using Kind = compare::ValueKind;
    using Likeness = compare::Likeness;
    using Scalar = compare::Scalar;
    using State = compare::TableRow::State;
    using Trust = compare::FieldFit::Trust;
    using Change = RowChange::Kind;

    /// Items (id, seller_id, name, price, active, kind) joined to sellers (id, name, active, rating).
    static compare::Layout shop()
    {
        return {{.names = {"items"},
                 .columns = {{"id", Kind::Number},
                             {.name = "seller_id", .kind = Kind::Number, .isLink = true},
                             {"name"},
                             {"price", Kind::Number},
                             {"active", Kind::Number},
                             {"kind"}},
                 .key = {0},
                 .decidesExistence = true},
                {.names = {"sellers", "seller_id"},
                 .columns = {{"id", Kind::Number, false}, {"name"}, {"active", Kind::Number}, {"rating", Kind::Number}},
                 .key = {0},
                 .parent = 0,
                 .foreignKey = {1}}};
    }

    static compare::TableRow rowOf(int role, const QVariantList &values)
    {
        const compare::TableLayout table = shop()[role];
        compare::TableRow row{.state = State::Present, .key = {values[0].toString()}};
        for (qsizetype position = 0; position < values.size(); ++position) {
            const QVariant &value = values[position];
            row.values.push_back(Scalar::ofColumn(table.columns[position].kind,
                                                  value.isNull() ? std::nullopt : std::optional(value.toString())));
        }
        return row;
    }

    /// 300 items of 60 sellers. `alter` may change each document, given a random number below 100.
    static std::vector<compare::Example> examples(unsigned seed,
                                                  const std::function<void(QJsonObject &, int)> &alter = {})
    {
        std::mt19937 random(seed);
        const auto below = [&random](int end) {
            return static_cast<int>(random() % end);
        };
        std::vector<QVariantList> sellers;
        for (int id = 1; id <= 60; ++id) {
            sellers.push_back({id, QString("Seller %1").arg(below(1'000'000)), 1, below(5) + 1});
        }
        std::vector<compare::Example> all;
        for (int id = 1; id <= 300; ++id) {
            const QVariantList &seller = sellers[below(60)];
            const QVariantList item{id,
                                    seller[0],
                                    QString("Item %1").arg(below(1'000'000)),
                                    below(9000) / 100.0,
                                    below(2),
                                    below(10) == 0 ? "used" : "new"};
            QJsonObject document{{"label", item[2].toString()},
                                 {"amount", item[3].toDouble()},
                                 {"live", item[4].toBool()},
                                 {"condition", item[5].toString()},
                                 {"featured", below(2) == 0},
                                 {"stars", below(5) + 1},
                                 {"seller", QJsonObject{{"active", true}}},
                                 {"shop", QJsonArray{QJsonObject{{"title", seller[1].toString()}}}}};
            if (alter) {
                alter(document, below(100));
            }
            all.push_back(
                {{rowOf(0, item), rowOf(1, seller)}, compare::Document::ofJson(QString::number(id), document)});
        }
        return all;
    }

    static QString textOf(const compare::FieldMap &map)
    {
        const compare::Layout layout = shop();
        QStringList fits;
        for (const auto &[column, fit] : map.fits) {
            fits << layout[column.role].names[0] + "." + layout[column.role].columns[column.position].name + "="
                        + fit.field;
        }
        return fits.join(' ');
    }

    static constexpr auto rightFields = "items.name=label items.price=amount items.active=live items.kind=condition "
                                        "sellers.name=shop.title sellers.active=seller.active";

    static std::optional<QString> valueOf(const QString &text)
    {
        return text == "NULL" ? std::nullopt : std::optional(text);
    }

private slots:
    void valuesCompareAsPeopleWould_data()
    {
        QTest::addColumn<Kind>("kind");
        QTest::addColumn<QString>("column");
        QTest::addColumn<QByteArray>("json");
        QTest::addColumn<Likeness>("likeness");
        const auto add = [](Kind kind, const char *column, Likeness likeness, const QByteArrayList &fields) {
            for (const QByteArray &json : fields) {
                QTest::addRow("%s and %s", column, json.constData()) << kind << column << json << likeness;
            }
        };
        using enum compare::Likeness;
        add(Kind::Number, "4.10", Same, {"4.1", R"("4.1")", "4.099999904632568", "[4.1]"});
        add(Kind::Number, "4.10", Alike, {"4"});
        add(Kind::Number, "4.10", Different, {"4.11", "4.2", "410", "null", R"("")"});
        add(Kind::Number, "9007199254740993", Same, {"9007199254740993", R"("9007199254740993")"});
        add(Kind::Number, "9007199254740993", Different, {"9007199254740992"});
        add(Kind::Number, "1", Same, {"true", R"("true")", "1.0"});
        add(Kind::Number, "1", Different, {"false", "2"});
        add(Kind::Text, "N", Same, {"false"});
        add(Kind::Text, "NULL", Same, {"null", R"("")", "0", "false", "[]"});
        add(Kind::Text, "NULL", Different, {R"("x")", "1"});
        add(Kind::Text, "North  ", Same, {R"("North")", R"("North ")"});
        add(Kind::Text, "<b>North</b> Store", Alike, {R"("north store")"});
        add(Kind::Text, "École 北京", Alike, {R"("éCOLE, 北京")"});
        add(Kind::Text, "École 北京", Different, {R"("École 南京")"});
        add(Kind::Text, "North Store", Different, {R"("North Store 2")", R"("North")"});
        add(Kind::Text, "red,blue", Same, {R"(["red", "blue"])"});
        // From: date -ud '2026-03-04 05:06:07' +%s
        add(Kind::Temporal, "2026-03-04 05:06:07.250000", Same,
            {"1772600767", "1772600767250", "1772600767250000", R"("2026-03-04T05:06:07Z")",
             R"("2026-03-04T13:06:07.25+08:00")", R"("2026/03/04 05:06:07")"});
        add(Kind::Temporal, "2026-03-04 05:06:07", Alike,
            {R"("2026-03-03T21:06:07Z")", "1772580967", R"("2026-03-04")"});
        add(Kind::Temporal, "2026-03-04 05:06:07", Different, {"1772600768", R"("2026-03-05 05:06:07")", "7"});
        add(Kind::Temporal, "2026-03-04", Same, {R"("2026-03-04T00:00:00.000Z")", "20516"});
        add(Kind::Temporal, "0000-00-00 00:00:00", Same, {"null"});
    }

    void valuesCompareAsPeopleWould()
    {
        QFETCH(Kind, kind);
        QFETCH(QString, column);
        QFETCH(QByteArray, json);
        QFETCH(Likeness, likeness);
        const auto document = compare::Document::ofJson("1", QJsonDocument::fromJson("{\"f\": " + json + "}").object());
        QCOMPARE(document.valueOf("f").likenessTo(Scalar::ofColumn(kind, valueOf(column))), likeness);
    }

    void aChildTablesValuesAreASetInAnyForm_data()
    {
        QTest::addColumn<Kind>("kind");
        QTest::addColumn<QStringList>("rows");
        QTest::addColumn<QByteArray>("json");
        QTest::addColumn<bool>("isSame");
        const auto add = [](Kind kind, const QStringList &rows, bool isSame, const QByteArrayList &fields) {
            for (const QByteArray &json : fields) {
                QTest::addRow("%s and %s", qPrintable(rows.join('+')), json.constData())
                    << kind << rows << json << isSame;
            }
        };
        add(Kind::Text, {"red, dark", "sky blue"}, true,
            {R"(["sky blue", "red, dark"])", R"(["sky blue", "red, dark", "sky blue"])", R"("sky blue,red, dark")",
             R"("sky blue | red, dark")",
             "\"[\\\"sky blue\\\", \\\"red, dark\\\"]\"" /* NOLINT: moc misreads this as a raw string. */});
        add(Kind::Text, {"red, dark", "sky blue"}, false,
            {R"(["sky blue"])", R"("sky blue")", R"(["sky blue", "red, dark", "x"])", R"(["sky", "blue red", "dark"])",
             "null", "[]"});
        add(Kind::Number, {"10.50", "9.00", "NULL"}, true,
            {"[9, 10.5]", "[null, 10.5, 9]", "[0, 9, 10.5]", R"("9 10.5")"});
        add(Kind::Number, {"10.50", "9.00"}, false, {"[0, 9, 10.5]", "[9, 10.6]", "9", "2"});
        add(Kind::Temporal, {"2026-03-04 05:06:07", "2026-03-04"}, true, {"[1772600767000, 1772582400000]"});
        add(Kind::Text, {"NULL"}, true, {"[]", "[null]", R"("[null]")", "null"});
        add(Kind::Text, {"NULL"}, false, {R"([null, "x"])"});
    }

    void aChildTablesValuesAreASetInAnyForm()
    {
        QFETCH(Kind, kind);
        QFETCH(QStringList, rows);
        QFETCH(QByteArray, json);
        QFETCH(bool, isSame);
        Scalar column;
        for (const QString &row : rows) {
            column.append(Scalar::ofColumn(kind, valueOf(row)));
        }
        const auto document = compare::Document::ofJson("1", QJsonDocument::fromJson("{\"f\": " + json + "}").object());
        QCOMPARE(document.valueOf("f").likenessTo(column), isSame ? Likeness::Same : Likeness::Different);
    }

    void valuesThatChildRowsHaveSwappedShowInAnArrayOfObjects_data()
    {
        QTest::addColumn<QByteArray>("lines");
        QTest::addColumn<int>("mixedUp");
        const auto add = [](const char *name, int mixedUp, QByteArray lines) {
            QTest::newRow(name) << lines.replace('\'', '"') << mixedUp;
        };
        add("the same", 0, "[{'sku': 'a', 'n': 1}, {'sku': 'b', 'n': 2}, {'sku': 'c', 'n': null}]");
        add("in another order and form", 0, "[{'sku': 'c'}, {'n': '2', 'sku': 'b'}, {'sku': 'a', 'n': 1.0}]");
        add("with a default", 0, "[{'sku': 'a', 'n': 1}, {'sku': 'b', 'n': 2}, {'sku': 'c', 'n': 0}]");
        add("swapped", 2, "[{'sku': 'a', 'n': 2}, {'sku': 'b', 'n': 1}, {'sku': 'c', 'n': null}]");
        add("swapped with NULL", 2, "[{'sku': 'a', 'n': 1}, {'sku': 'b'}, {'sku': 'c', 'n': 2}]");
        add("in lists of their own", 0, "{'sku': ['a', 'b', 'c'], 'n': [2, 1]}");
        add("grouped", 0, "[{'sku': ['a', 'b'], 'n': [2, 1]}, {'sku': 'c'}]");
        add("an object for each value", 0, "[{'sku': 'a'}, {'sku': 'b'}, {'sku': 'c'}, {'n': 2}, {'n': 1}]");
    }

    void valuesThatChildRowsHaveSwappedShowInAnArrayOfObjects()
    {
        QFETCH(QByteArray, lines);
        QFETCH(int, mixedUp);
        const compare::Layout layout{
            {.decidesExistence = true},
            {.columns = {{"sku"}, {"quantity", Kind::Number}}, .parent = 0, .isChild = true, .isSet = true}};
        const compare::FieldMap map{.fits = {{{1, 0}, {"lines.sku"}}, {{1, 1}, {"lines.n"}}}};
        compare::JoinedRow rows{{State::Present}, {.state = State::Present, .values = {{}, {}}}};
        for (const QStringList &line : QList<QStringList>{{"a", "1"}, {"b", "2"}, {"c", "NULL"}}) {
            for (const int position : {0, 1}) {
                const Scalar value = Scalar::ofColumn(layout[1].columns[position].kind, valueOf(line[position]));
                rows[1].values[position].append(value);
                rows[1].byRow[{1, position}].push_back(value);
            }
        }
        const auto document =
            compare::Document::ofJson("1", QJsonDocument::fromJson("{\"lines\": " + lines + "}").object());
        const compare::DocumentState state =
            compare::judgeDocument(layout, map, rows, &document, compare::Rigour::Audit);
        QCOMPARE(std::ssize(state.mixedUp), mixedUp);
        QVERIFY(state.differing == state.mixedUp);
    }

    void aBinaryKeyIsSpeltAsSyncsSpellIt_data()
    {
        using enum compare::Identity::Spelling;
        QTest::addColumn<compare::Identity::Spelling>("spelling");
        QTest::addColumn<QString>("id");
        // The UUIDs are those of MySQL's BIN_TO_UUID() with and without its flag, and the last is of base64(1).
        QTest::newRow("upper") << UpperHex << "1026BABA6CCD780C95645B8C656024DB";
        QTest::newRow("uuid") << Uuid << "1026baba-6ccd-780c-9564-5b8c656024db";
        QTest::newRow("swapped") << SwappedUuid << "6ccd780c-baba-1026-9564-5b8c656024db";
        QTest::newRow("base64") << Base64 << "ECa6umzNeAyVZFuMZWAk2w==";
    }

    void aBinaryKeyIsSpeltAsSyncsSpellIt()
    {
        QFETCH(compare::Identity::Spelling, spelling);
        QFETCH(QString, id);
        const compare::TableLayout table{.columns = {{.name = "id", .isBinary = true}}, .key = {0}};
        const compare::Key key{"1026baba6ccd780c95645b8c656024db"};
        const compare::Identity identity{.spelling = spelling};
        QCOMPARE(identity.nameOf(table, key), QStringList{id});
        QCOMPARE(identity.keysOf(table, {id}), QList<compare::Key>{key});
    }

    void aFilterOfTheSyncIsLearntButNoLossIsTakenForOne()
    {
        for (unsigned seed = 1; seed <= 10; ++seed) {
            const auto leftOutWithout = [seed](const std::function<bool(const compare::TableRow &)> &lacksDocument) {
                std::vector<compare::Example> shown;
                std::vector<compare::JoinedRow> others;
                for (const compare::Example &example : examples(seed)) {
                    lacksDocument(example.rows[0]) ? others.push_back(example.rows) : shown.push_back(example);
                }
                return compare::learnLeftOut(shop(), shown, others, {});
            };
            const auto filtered =
                leftOutWithout([](const compare::TableRow &item) { return item.values[5].text() == "used"; });
            QCOMPARE(filtered.size(), 1);
            QCOMPARE(filtered[0].value.text(), "used");
            QVERIFY(leftOutWithout([](const compare::TableRow &item) { return item.key[0].toInt() % 3 == 0; }).empty());
            QVERIFY(leftOutWithout([](const compare::TableRow &item) { return item.values[1].text() == "7"; }).empty());
        }
    }

    void withoutOldValuesOnlyARunOfDifferencesSaysThatADoubtfulFieldIsBehind()
    {
        constexpr compare::ColumnId price{0, 3};
        const compare::FieldMap map{.fits = {{price, {.trust = Trust::Doubtful, .compared = 100, .differing = 25}}}};
        const auto waitingIn = [&](const QString &shown) {
            std::vector<RowChange> changes;
            std::vector<compare::ArrivalState> states;
            for (const QChar sign : shown) {
                changes.push_back(
                    {.committed = PreciseTime(1s * (changes.size() + 1)), .key = {QString::number(changes.size())}});
                compare::ArrivalState &state = states.emplace_back();
                (sign == '+' ? state.holdingLaterValues : state.holdingOtherValues).push_back(price);
            }
            compare::ComputedFields().judge(map, changes, states);
            return std::ranges::count(states, Arrival::Waiting, &compare::ArrivalState::arrival);
        };
        QCOMPARE(waitingIn("-++-+---++--"), 0);
        QCOMPARE(waitingIn("-++-+-----"), 5);
    }

    void fieldsAreLearntByTheirValuesAndNeverByChance()
    {
        for (unsigned seed = 1; seed <= 20; ++seed) {
            const compare::FieldMap map = compare::learnFields(shop(), examples(seed), {});
            QCOMPARE(textOf(map), rightFields);
            QVERIFY(
                std::ranges::all_of(map.fits, [](const auto &entry) { return entry.second.trust == Trust::Exact; }));
        }
    }

    void learningSurvivesMostlyStaleDocuments()
    {
        for (unsigned seed = 1; seed <= 10; ++seed) {
            const auto stale = examples(seed, [](QJsonObject &document, int chance) {
                if (chance < 75) {
                    document["amount"] = document["amount"].toDouble() + 5;
                    document["shop"] = QJsonObject{{"title", "An old name"}};
                }
            });
            QCOMPARE(textOf(compare::learnFields(shop(), stale, {})), rightFields);
        }
    }

    void loggedValuesFindAFieldThatIsStaleInEveryDocument()
    {
        std::vector<compare::Example> stale = examples(1);
        compare::ChangeLog log;
        for (compare::Example &example : stale) {
            compare::TableRow &item = example.rows[0];
            if (log.changes().size() < 5) {
                log.add({.key = item.key, .columns = {{"price", Kind::Number, item.values[3].text(), "1000"}}});
            }
            item.values[3] = Scalar::ofColumn(Kind::Number, "1000");
        }
        QVERIFY(!textOf(compare::learnFields(shop(), stale, {})).contains("amount"));
        QCOMPARE(textOf(compare::learnFields(shop(), stale, log)), rightFields);
    }

    void aDifferenceThatNothingExplainsLeavesAFieldInDoubtUnlessItWasOnceExact()
    {
        const auto discounted = examples(1, [](QJsonObject &document, int chance) {
            document["amount"] = document["amount"].toDouble() + (chance < 10 ? 7 : 0);
            document["label"] = chance < 30 ? document["label"].toString().toUpper() : document["label"].toString();
        });
        const compare::FieldMap map = compare::learnFields(shop(), discounted, {});
        QCOMPARE(map.fits.at({0, 3}).trust, Trust::Doubtful);
        QCOMPARE(map.fits.at({0, 2}).trust, Trust::Exact);
        const compare::FieldMap earlier = compare::learnFields(shop(), examples(2), {});
        QCOMPARE(compare::learnFields(shop(), discounted, {}, earlier).fits.at({0, 3}).trust, Trust::Exact);
    }

    void namesDecideBetweenColumnsOfTheSameValuesAndNothingElseDoes()
    {
        const auto learntWith = [](const QStringList &fields, const compare::Layout &layout) {
            std::vector<compare::Example> twins = examples(1);
            for (compare::Example &example : twins) {
                example.rows[0].values[2] = example.rows[1].values[1];
                example.document.fields = {};
                for (const QString &field : fields) {
                    example.document.fields.push_back({field, example.rows[1].values[1]});
                }
            }
            return textOf(compare::learnFields(layout, twins, {}));
        };
        QCOMPARE(learntWith({"sellerName", "name"}, shop()), "items.name=name sellers.name=sellerName");
        QCOMPARE(learntWith({"x", "y"}, shop()), "");
        compare::Layout stated = shop();
        stated[1].columns[1].statedField = "x";
        QCOMPARE(learntWith({"x", "y"}, stated), "items.name=y sellers.name=x");
    }

    void aDocumentIsSameMissingExtraOrStaleInItsFields()
    {
        using enum compare::DocumentState::Outcome;
        const std::vector<compare::Example> all = examples(1);
        const compare::FieldMap map = compare::learnFields(shop(), all, {});
        auto [rows, document] = all.front();
        QCOMPARE(compare::judgeDocument(shop(), map, rows, &document).outcome, Same);
        QCOMPARE(compare::judgeDocument(shop(), map, rows, nullptr).outcome, Missing);

        std::ranges::find(document.fields, QString("shop.title"), &compare::Document::Field::path)->value =
            Scalar::ofColumn(Kind::Text, QString("Another"));
        const compare::DocumentState stale = compare::judgeDocument(shop(), map, rows, &document);
        QCOMPARE(stale.outcome, Stale);
        QVERIFY((stale.differing == std::vector<compare::ColumnId>{{1, 1}}));

        rows[1].state = State::Absent;
        QCOMPARE(compare::judgeDocument(shop(), map, rows, nullptr).outcome, Unknown);
        rows[0].state = State::Absent;
        QCOMPARE(compare::judgeDocument(shop(), map, rows, &document).outcome, Extra);
    }

    void aChangeOfASellersNameIsJudgedByItsDocuments_data()
    {
        QTest::addColumn<Change>("kind");
        QTest::addColumn<QString>("before"); // "?" for a minimal row image.
        QTest::addColumn<QString>("now");    // The row's. The change made it "new", unless it deleted the row.
        QTest::addColumn<QStringList>("held");
        QTest::addColumn<Trust>("trust");
        QTest::addColumn<Arrival>("arrival");
        const auto add = [](const char *name, Change kind, const char *before, const char *now, const QStringList &held,
                            Arrival arrival, Trust trust = Trust::Exact) {
            QTest::newRow(name) << kind << before << now << held << trust << arrival;
        };
        using enum Arrival;
        add("all have it", Change::Update, "old", "new", {"new", "new"}, Arrived);
        add("the last lacks it", Change::Update, "old", "new", {"new", "old"}, Waiting);
        add("still further behind", Change::Update, "old", "new", {"older"}, Waiting);
        add("a later value shows", Change::Update, "old", "newer", {"newer"}, Arrived);
        add("the row moved on, the document did not", Change::Update, "old", "newer", {"old"}, Waiting);
        add("a value in between, or an older one", Change::Update, "old", "newer", {"other"}, Unclear);
        add("a value that an earlier sample had", Change::Update, "old", "newer", {"first"}, Waiting);
        add("the row went back", Change::Update, "old", "old", {"old"}, Unclear);
        add("no documents", Change::Update, "old", "new", {}, Unclear);
        add("minimal", Change::Update, "?", "new", {"old"}, Waiting);
        add("minimal, rewritten", Change::Update, "?", "new", {"NEW"}, Unclear);
        add("computed", Change::Update, "old", "new", {"hidden"}, Unclear, Trust::Doubtful);
        add("computed, but old", Change::Update, "old", "new", {"old"}, Waiting, Trust::Doubtful);
        add("only named", Change::Update, "?", "new", {"other"}, Unclear, Trust::Named);
        add("inserted", Change::Insert, "?", "new", {"NULL"}, Waiting);
        add("inserted and shown", Change::Insert, "?", "new", {"new"}, Arrived);
        add("deleted", Change::Delete, "?", "NULL", {"old"}, Waiting);
        add("deleted and gone", Change::Delete, "old", "NULL", {"NULL"}, Arrived);
    }

    void aChangeOfASellersNameIsJudgedByItsDocuments()
    {
        QFETCH(Change, kind);
        QFETCH(QString, before);
        QFETCH(QString, now);
        QFETCH(QStringList, held);
        QFETCH(Trust, trust);
        QFETCH(Arrival, arrival);
        const RowChange::Column column{"name", Kind::Text, before == "?" ? std::nullopt : std::optional(before),
                                       valueOf(kind == Change::Delete ? "NULL" : "new"), before != "?"};
        const RowChange change{
            .committed = PreciseTime(9s), .role = 1, .key = {"7"}, .columns = {column}, .kind = kind};
        compare::ChangeLog log;
        log.add({.committed = PreciseTime(1s),
                 .role = 1,
                 .key = {"7"},
                 .columns = {{"name", Kind::Text, "first", "second"}}});
        log.add(change);

        std::deque<compare::Document> documents;
        compare::Sighting sighting{.rows = {{}, now == "NULL" ? compare::TableRow{State::Absent} : rowOf(1, {7, now})}};
        for (const QString &value : held) {
            documents.push_back(compare::Document::ofJson("1", {{"shop", value == "NULL" ? QJsonValue() : value}}));
            sighting.documents.push_back(&documents.back());
        }
        const compare::FieldMap map{.fits = {{{1, 1}, {"shop", trust}}}};
        QCOMPARE(compare::judgeArrival(shop(), map, log, change, sighting).arrival, arrival);
    }

    void insertsAndDeletesOfItemsAreJudgedWithoutAnyField()
    {
        const compare::Document document;
        compare::ChangeLog log;
        const auto arrivalOf = [&](Change kind, bool hasRow, bool hasDocument) {
            compare::Sighting sighting{.rows = {{hasRow ? State::Present : State::Absent}, {State::Present}}};
            sighting.documents.assign(hasDocument ? 1 : 0, &document);
            return compare::judgeArrival(shop(), {}, log, {.key = {"1"}, .kind = kind}, sighting).arrival;
        };
        QCOMPARE(arrivalOf(Change::Insert, true, true), Arrival::Arrived);
        QCOMPARE(arrivalOf(Change::Insert, true, false), Arrival::Waiting);
        QCOMPARE(arrivalOf(Change::Insert, false, false), Arrival::Unclear);
        QCOMPARE(arrivalOf(Change::Update, true, false), Arrival::Waiting);
        QCOMPARE(arrivalOf(Change::Update, true, true), Arrival::Unclear);
        QCOMPARE(arrivalOf(Change::Delete, false, true), Arrival::Waiting);
        QCOMPARE(arrivalOf(Change::Delete, true, true), Arrival::Unclear);
        QCOMPARE(arrivalOf(Change::Delete, false, false), Arrival::Arrived);
        log.add({.key = {"1"}, .kind = Change::Insert});
        QCOMPARE(arrivalOf(Change::Delete, false, false), Arrival::Unclear);
    }
};

JOINWATCH_SUITE(ComparingTest)

} // namespace joinwatch::test

#include "comparing_test.moc"
