#include "tests/support/suite.h"

#include <QFile>
#include <QProcess>
#include <QRegularExpression>
#include <QSet>
#include <QTest>
#include <QXmlStreamReader>

#include <vector>

namespace joinwatch::test {

/// The Chinese catalogue, and the built program in each locale.
class TranslationTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        QFile file(QFINDTESTDATA("../../resources/translations/joinwatch_zh_CN.ts"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        QXmlStreamReader xml(&file);
        Entry entry;
        while (!xml.atEnd()) {
            if (xml.readNext() != QXmlStreamReader::StartElement) {
                continue;
            }
            if (xml.name() == u"name") {
                entry.context = xml.readElementText();
            } else if (xml.name() == u"source") {
                entry.source = xml.readElementText();
            } else if (xml.name() == u"translation") {
                entry.isFinished = !xml.attributes().hasAttribute("type");
                entry.translation = xml.readElementText();
                m_entries.push_back(entry);
            }
        }
        QVERIFY2(!xml.hasError(), qPrintable(xml.errorString()));
        QVERIFY(!m_entries.empty());
    }

    void everyEntryIsFinished()
    {
        for (const Entry &entry : m_entries) {
            QVERIFY2(entry.isFinished && !entry.translation.isEmpty(), qPrintable(entry.source));
        }
    }

    void everyEntryKeepsItsPlaceholdersAndItsKey()
    {
        for (const Entry &entry : m_entries) {
            QVERIFY2(marksOf(entry.translation) == marksOf(entry.source), qPrintable(entry.source));
        }
    }

    /// lupdate's parser can lose the namespace, and the program then never finds the entry.
    void everyContextIsInTheNamespace()
    {
        for (const Entry &entry : m_entries) {
            QVERIFY2(entry.context.startsWith("joinwatch::"), qPrintable(entry.source));
        }
    }

    void theLocaleChoosesTheLanguage_data()
    {
        QTest::addColumn<QString>("locale");
        QTest::addColumn<QString>("languages");
        QTest::addColumn<QString>("heading");
        const QString english = "Usage:";
        const QString chinese = "用法：";
        QTest::newRow("Chinese") << "zh_CN.UTF-8" << "" << chinese;
        QTest::newRow("English") << "en_US.UTF-8" << "" << english;
        QTest::newRow("no translation") << "de_DE.UTF-8" << "" << english;
        QTest::newRow("Chinese preferred") << "en_US.UTF-8" << "zh_CN:en" << chinese;
        QTest::newRow("English preferred") << "zh_CN.UTF-8" << "en_US:zh_CN" << english;
    }

    void theLocaleChoosesTheLanguage()
    {
        QFETCH(const QString, locale);
        QFETCH(const QString, languages);
        QFETCH(const QString, heading);
        QVERIFY(outputOf({"--help"}, locale, languages).contains(heading));
    }

    void outputForScriptsIgnoresTheLocale_data()
    {
        QTest::addColumn<QString>("command");
        QTest::newRow("CSV") << "check --format csv";
        QTest::newRow("Prometheus") << "check --format prometheus";
        QTest::newRow("English ticket") << "ticket --lang en";
        QTest::newRow("Chinese ticket") << "ticket --lang zh --format json";
    }

    void outputForScriptsIgnoresTheLocale()
    {
        QFETCH(const QString, command);
        const QStringList arguments = command.split(u' ') << sample();
        const QString english = outputOf(arguments, "en_US.UTF-8");
        QVERIFY(!english.isEmpty());
        QCOMPARE(outputOf(arguments, "zh_CN.UTF-8"), english);
        QCOMPARE(outputOf(arguments, "de_DE.UTF-8"), english);
    }

    void onlyTheSentencesInJsonAreTranslated()
    {
        const QStringList arguments{"check", sample(), "--format", "json"};
        const QStringList english = outputOf(arguments, "en_US.UTF-8").split(u'\n');
        const QStringList chinese = outputOf(arguments, "zh_CN.UTF-8").split(u'\n');
        QCOMPARE(chinese.size(), english.size());
        QSet<QString> translatedKeys;
        for (qsizetype line = 0; line < english.size(); ++line) {
            if (chinese[line] != english[line]) {
                translatedKeys.insert(chinese[line].section(u'"', 1, 1));
            }
        }
        QCOMPARE(translatedKeys, (QSet<QString>{"action", "effect", "not_measured", "verdict"}));
    }

private:
    struct Entry
    {
        QString context;
        QString source;
        QString translation;
        bool isFinished = false;
    };

    /// The placeholders and the mnemonic of a text, in no particular order or case.
    static QStringList marksOf(const QString &text)
    {
        static const QRegularExpression mark(R"(%L?(\d+|n)|&[A-Za-z])");
        QStringList marks;
        for (const QRegularExpressionMatch &match : mark.globalMatch(text)) {
            marks.append(match.captured().toUpper());
        }
        marks.sort();
        return marks;
    }

    static QString sample() { return QFINDTESTDATA("../../resources/examples/sample-incident.jwrec"); }

    static QString outputOf(const QStringList &arguments, const QString &locale, const QString &languages = {})
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("LC_ALL", locale);
        environment.insert("LANGUAGE", languages);
        QProcess program;
        program.setProcessEnvironment(environment);
        program.start(JOINWATCH_BINARY, arguments);
        program.waitForFinished(120'000);
        return QString::fromUtf8(program.readAllStandardOutput());
    }

    std::vector<Entry> m_entries;
};

JOINWATCH_SUITE(TranslationTest)

} // namespace joinwatch::test

#include "translation_test.moc"
