#include "models/plan/vetted_statement.h"
#include "tests/support/error_message.h"
#include "tests/support/suite.h"

namespace joinwatch {

class VettedStatementTest : public QObject
{
    Q_OBJECT

private slots:
    void refusesByName_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("named");
        const std::pair<const char *, const char *> cases[] = {
            {"", "Only an UPDATE or a DELETE"},
            {"insert into t values (1)", "INSERT is refused"},
            {"TRUNCATE t", "TRUNCATE is refused"},
            {"WITH c AS (SELECT 1) SELECT 2", "found SELECT"},
            {"DELETE FROM t;\nDROP TABLE t", "Line 2: A second statement"},
            {"DELETE FROM t WHERE CAST(a AS CHAR; DO 1)", "A second statement"},
            {"DELETE FROM t WHERE sleep(9)", "sleep() is refused"},
            {"DELETE FROM t WHERE SLEEP /**/ (9)", "SLEEP()"},
            {"DELETE FROM t WHERE `sleep`(9)", "sleep()"},
            {"DELETE FROM t WHERE shop.abs(a)", "abs()"},
            {"DELETE FROM t WHERE \u017Fum(a)", "um()"},
            {"UPDATE t SET a = GET_LOCK('a', 1)", "GET_LOCK()"},
            {"UPDATE t SET a = LOAD_FILE('a')", "LOAD_FILE()"},
            {"UPDATE t SET a = NEXTVAL(s)", "NEXTVAL()"},
            {"UPDATE t SET a = NEXT VALUE FOR s", "Expected the end"},
            {"DELETE FROM t ORDER BY BENCHMARK(1e9, 1) LIMIT 1", "BENCHMARK()"},
            {"DELETE FROM t WHERE a IN (SELECT 1 FROM u LIMIT my_function())", "my_function()"},
            {"DELETE FROM t WHERE a IN (SELECT 1 FROM u WINDOW w AS (ORDER BY SLEEP(1)))", "SLEEP()"},
            {"WITH sleep (a) AS (SELECT 1) DELETE FROM t WHERE sleep(1)", "sleep()"},
            {"WITH RECURSIVE c AS (SELECT 1 UNION ALL SELECT 1 FROM c) DELETE FROM t", "RECURSIVE"},
            {"DELETE FROM t WHERE a IN (SELECT a FROM u FOR UPDATE)", "A locking clause"},
            {"DELETE FROM t WHERE a IN (SELECT a FROM u LOCK IN SHARE MODE)", "A locking clause"},
            {"DELETE FROM t WHERE a IN (SELECT a INTO OUTFILE 'f' FROM u)", "INTO is refused"},
            {"UPDATE t SET a = (@n := @n + 1)", "@n is refused"},
            {"UPDATE t SET a = @@server_id", "@@server_id is refused"},
            {"UPDATE t SET a = CURRENT_USER", "CURRENT_USER"},
            {"DELETE FROM t WHERE a = ?", "? is refused"},
            {"DELETE FROM t /*!99999 WHERE a = 1 */", "An executable comment"},
            {"/*M! DELETE FROM t */", "An executable comment"},
            {"DELETE /*+ SET_VAR(foreign_key_checks = 0) */ FROM t", "An executable comment"},
            {"DELETE FROM t WHERE CAST(a AS CHAR \\g)", "The character \\"},
            {"UPDATE IGNORE t SET a = 1", "IGNORE is refused"},
            {"DELETE FROM t RETURNING a", "RETURNING"},
            {"DELETE FROM t JOIN u", "must name the table"},
            {"UPDATE t, u SET t.a = 1 LIMIT 1", "LIMIT are refused"},
            {"DELETE FROM t LIMIT 1, 2", "one whole number"},
            {"DELETE FROM t LIMIT -1", "one whole number"},
            {"DELETE FROM t WHERE (a = 1", "ends where )"},
            {"DELETE FROM t WHERE a = 1) OR (1", "found )"},
        };
        for (const auto &[text, named] : cases) {
            QTest::newRow(*text != 0 ? text : "empty") << QString::fromUtf8(text) << QString(named);
        }
    }
    void refusesByName()
    {
        QFETCH(QString, text);
        QFETCH(QString, named);
        QVERIFY_MENTIONS(test::errorMessageOf([&] { VettedStatement{text}; }), named);
    }

    void stringsAndCommentsAreNotCode()
    {
        const VettedStatement statement("\uFEFFUPDATE t -- ; SLEEP(1)\r\nSET a = '; /*! INTO @a' # FOR UPDATE\n"
                                        "WHERE `into` = 1 /* x */ OR b = 2 ORDER BY a DESC LIMIT 7 ;;");
        const sql::Change &change = statement.change();
        QCOMPARE(statement.sqlOf(change.headSpan), "UPDATE t SET a = '; /*! INTO @a'");
        QCOMPARE(statement.sqlOf(change.where.value_or(sql::Expression()).span), "`into` = 1 OR b = 2");
        QCOMPARE(statement.sqlOf(change.orderSpan), "ORDER BY a DESC");
        QCOMPARE(statement.limit(), 7);
    }

    void everyFormOfDeleteNamesItsTables()
    {
        for (const char *text : {"DELETE a, shop.b.* FROM a JOIN shop.b USING (id)",
                                 "DELETE QUICK FROM a.*, shop.b USING a JOIN shop.b USING (id)"}) {
            const VettedStatement statement(text);
            const sql::Change &change = statement.change();
            QCOMPARE(change.deleted.size(), 2U);
            QCOMPARE(QStringList({change.deleted[0].name, change.deleted[1].database, change.deleted[1].name}),
                     QStringList({"a", "shop", "b"}));
            QCOMPARE(statement.sqlOf(change.tablesSpan), "a JOIN shop.b USING (id)");
        }
    }

    void notesWhatVariesBetweenRuns()
    {
        const auto varyingIn = [](const QString &value) {
            return VettedStatement("UPDATE t SET a = " + value).varyingFunction();
        };
        QCOMPARE(varyingIn("now()"), "NOW");
        QCOMPARE(varyingIn("current_date"), "CURRENT_DATE");
        QCOMPARE(varyingIn("UNIX_TIMESTAMP()"), "UNIX_TIMESTAMP");
        QCOMPARE(varyingIn("UNIX_TIMESTAMP(b) + t.now + uuid"), "");
    }

    void refusesWhatTheServersModeReadsOtherwise()
    {
        const auto problemOf = [](const QString &value, const QString &mode) {
            return test::errorMessageOf(
                [&] { VettedStatement("UPDATE t SET a = " + value).requireSameReadingIn({mode}); });
        };
        QVERIFY_MENTIONS(problemOf("\"b\"", "ANSI_QUOTES"), "ANSI_QUOTES");
        QVERIFY_MENTIONS(problemOf("'a\\'b'", "NO_BACKSLASH_ESCAPES"), "NO_BACKSLASH_ESCAPES");
        QVERIFY_MENTIONS(problemOf("1", "ORACLE"), "ORACLE");
        QCOMPARE(problemOf("'\"b\"'", "ANSI_QUOTES"), "");
        QCOMPARE(problemOf("\"a\\b\"", "STRICT_TRANS_TABLES"), "");
    }
};

JOINWATCH_SUITE(VettedStatementTest)

} // namespace joinwatch

#include "vetted_statement_test.moc"
