#include "app/files.h"
#include "app/login/option_file.h"
#include "app/login/option_text.h"
#include "tests/support/error_message.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

using namespace joinwatch;

/// The reader of option files for Windows. Elsewhere, the client's own parser must give the same.
class OptionTextTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    QString written(const QString &name, const QString &content)
    {
        replaceFile(m_folder.filePath(name), content.toUtf8());
        return m_folder.filePath(name);
    }

private slots:
    void readsAValueAsTheClientDoes_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("value");
        QTest::newRow("spaces and a comment") << "  two words  # why" << "two words";
        QTest::newRow("equals signs") << "a=b=" << "a=b=";
        QTest::newRow("empty") << "" << "";
        QTest::newRow("double quotes") << "\" a#b \" # why" << " a#b ";
        QTest::newRow("single quotes") << "'a\"#b'" << "a\"#b";
        QTest::newRow("an escaped quote") << "\"a\\\"#b\"" << "a\"#b";
        QTest::newRow("a lone quote") << "it's#1" << "it's#1";
        QTest::newRow("a semicolon") << "a;b" << "a;b";
        QTest::newRow("escapes") << "a\\tb\\sc\\\\d" << "a\tb c\\d";
        QTest::newRow("a Windows path") << "C:\\证书\\ca.pem" << "C:\\证书\\ca.pem";
        QTest::newRow("a last backslash") << "C:\\" << "C:\\";
    }

    void readsAValueAsTheClientDoes()
    {
        QFETCH(QString, text);
        QFETCH(QString, value);
        const QString path = written("value.cnf", "[client]\r\npassword =" + text + "\r\n");

        QCOMPARE(optionsInFile(path, {"client"}), QStringList{"password=" + value});
        QCOMPARE(readClientOptions(path).value("password", "unset"), value);
    }

    void followsGroupsAndIncludesInOrder()
    {
        QVERIFY(QDir(m_folder.path()).mkdir("more"));
        written("more/b.ini", "[client]\nport=3\n");
        written("more/a.cnf", "[client]\nport=2\n[mysqld]\nport=9\n");
        written("more/c.bak", "[client]\nport=9\n");
        const QString one = written("一 个.cnf", "[mysql]\nport=1\n");
        const QString path = written("my.ini", "\ufeff[Client]\n; a note\nssl\n!include " + one + "\n!includedir "
                                                   + m_folder.filePath("more") + "\nport=4\n[mysqld]\nport=9");

        QCOMPARE(optionsInFile(path, {"client", "mysql"}),
                 (QStringList{"ssl", "port=1", "port=2", "port=3", "port=4"}));
    }

    void refusesWhatItCannotFollow()
    {
        const auto refusalOf = [this](const QString &content) {
            return test::errorMessageOf([&] { optionsInFile(written("bad.ini", content), {"client"}); });
        };
        QVERIFY_MENTIONS(refusalOf("password=secret"), "line: 1.");
        QVERIFY_MENTIONS(refusalOf("[client]\n[mysql\n"), "line: 2.");
        QVERIFY_MENTIONS(refusalOf("!includedir " + m_folder.filePath("absent")), "line: 1.");
        QVERIFY_MENTIONS(refusalOf("!include " + m_folder.filePath("absent.cnf")), "absent.cnf");
        QVERIFY_MENTIONS(refusalOf("!include " + m_folder.filePath("bad.ini")), "line: 1.");
    }
};

JOINWATCH_SUITE(OptionTextTest)
#include "option_text_test.moc"
