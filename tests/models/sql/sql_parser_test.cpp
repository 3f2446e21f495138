#include "models/sql/parser.h"
#include "tests/support/suite.h"

#include <QTest>

using namespace joinwatch;

namespace {

sql::Select wholeSelectOf(const QString &text)
{
    sql::Parser parser(text);
    sql::Select select = parser.select();
    parser.expectEnd();
    return select;
}

/// As a Lisp list, which shows what binds to what.
QString shapeOf(const sql::Expression &expression)
{
    using enum sql::Expression::Kind;
    if (expression.kind == Subquery) {
        return "{" + shapeOf(expression.select->items.front().value) + "}";
    }
    if (expression.kind == String) {
        return "'" + expression.text + "'";
    }
    if (expression.kind != Operator && expression.kind != Call && expression.kind != List) {
        return (expression.table.isEmpty() ? "" : expression.table + ":") + expression.text;
    }
    QStringList parts{expression.text};
    std::ranges::transform(expression.operands, std::back_inserter(parts), shapeOf);
    return "(" + parts.join(' ') + ")";
}

QString refusalOf(const QString &text)
{
    try {
        wholeSelectOf(text);
    } catch (const Error &error) {
        return error.message();
    }
    return {};
}

} // namespace

class SqlParserTest : public QObject
{
    Q_OBJECT

private slots:
    void expressionsBindAsInMysql_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("shape");
        const std::pair<const char *, const char *> rows[] = {
            {"a or b and not c = 1 and d", "(OR a (AND b (NOT (= c 1)) d))"},
            {"1 - 2 - 3 * -4", "(- (- 1 2) (* 3 -4))"},
            {"a between 1 and 2 && b <> 3", "(AND (BETWEEN a 1 2) (!= b 3))"},
            {"t.order not in (1,'x') is not true", "(IS NOT TRUE (NOT IN t:order 1 'x'))"},
            {"a in (select b from c)", "(IN a {b})"},
            {"((select 1) + 2)", "(+ {1} 2)"},
            {"`a``b`.2nd + .5e3", "(+ a`b:2nd .5e3)"},
            {R"('it''s \'a\' \%' "b")", R"('it's 'a' \%b')"},
            {"1 /* no */ + /*!50100 2 */ # no\n--1 -- no", "(- (+ 1 2) -1)"},
            {"cast(a as decimal(10,2))", "(CAST a)"},
            {"convert(a, char(3)) collate utf8mb4_bin", "(COLLATE (CONVERT a))"},
            {"timestampdiff(day, a, now() - interval 1 hour)", "(TIMESTAMPDIFF a (- (NOW) (INTERVAL HOUR 1)))"},
            {"trim(leading '0' from left(a, 2))", "(TRIM '0' (LEFT a 2))"},
            {"group_concat(distinct a order by b desc separator ';')", "(GROUP_CONCAT a)"},
            {"case when a then _utf8mb4'b' else c->>'$.d' end", "(CASE a 'b' (->> c '$.d'))"},
            {"sum(a) over (partition by b rows 1 preceding)", "(SUM a)"},
            {"a > :sql_last_value or a > ? or a > ${since}", "(OR (> a :sql_last_value) (> a ?) (> a ${since}))"},
        };
        for (const auto &[text, shape] : rows) {
            QTest::newRow(shape) << text << shape;
        }
    }

    void expressionsBindAsInMysql()
    {
        QFETCH(QString, text);
        QTEST(shapeOf(wholeSelectOf("select " + text).items.front().value), "shape");
    }

    void joinsKeepTheirOrderKindAndLine()
    {
        const sql::Select select = wholeSelectOf("SELECT i.* FROM ((shop.items i USE INDEX (a)\r\n"
                                                 "LEFT OUTER JOIN sellers AS s ON (s.id = i.seller_id))\r\n"
                                                 "JOIN (SELECT 1) d USING (x, y)), brands LIMIT 5, 10;");
        using enum sql::TableReference::Join;
        QCOMPARE(select.from.size(), 4U);
        QCOMPARE(select.from[0].database, "shop");
        QCOMPARE(select.from[1].label(), "s");
        QCOMPARE(select.from[1].join, Left);
        QCOMPARE(select.from[1].on->span.line, 2);
        QCOMPARE(select.from[2].usingColumns, QStringList({"x", "y"}));
        QCOMPARE(select.from[3].join, Comma);
        QCOMPARE(select.limit->count.text, "10");
    }

    void textOfASpanHoldsNoComment()
    {
        sql::Parser parser("a = '--  x' -- y\n /*! and b*/ --/**/1");
        QCOMPARE(parser.textOf(parser.expression().span), "a = '--  x' and b - - 1");
    }

    void errorsNameTheLineAndNoValue()
    {
        QCOMPARE(refusalOf("select a,\nfrom b"), "Line 2: Expected a column or a value, but found from.");
        QCOMPARE(refusalOf("select 1;\n hunter2"), "Line 2: Expected the end of the statement at character 2.");
        QCOMPARE(refusalOf("\n\nselect 'hunter2"), "Line 3: The quote ' is not closed.");
    }

    void refusesPastItsLimits()
    {
        for (const char *step : {"(", "- ", "not ", "1-", "f(", "(select ", "(select 1 from "}) {
            QVERIFY2(refusalOf("select " + QString(step).repeated(1000)).contains("nested more than 100"), step);
        }
        QVERIFY(refusalOf(QString(sql::maxLength + 1, ' ')).contains("longer than"));
        QCOMPARE(refusalOf("select " + QString("a = 1 or ").repeated(1000) + "b"), "");
    }
};

JOINWATCH_SUITE(SqlParserTest)
#include "sql_parser_test.moc"
