#include "tests/support/suite.h"
#include "tests/ui/window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QPlainTextEdit>
#include <QSlider>
#include <QSpinBox>

namespace joinwatch::test {

class TicketDialogTest : public QObject
{
    Q_OBJECT

    QPlainTextEdit *editor() const { return m_driver->named<QPlainTextEdit>("Ticket text"); }
    QString text() const { return editor()->toPlainText(); }
    QSpinBox *limit() const { return m_driver->window.findChild<QSpinBox *>(); }

    std::optional<FreshSettings> m_settings;
    std::optional<WindowDriver> m_driver;

private slots:
    void init()
    {
        m_settings.emplace();
        m_driver.emplace();
        m_driver->feed(m_driver->incident.history());
        m_driver->click("Draft ticket");
        QVERIFY(editor() != nullptr && editor()->isVisible());
    }

    void cleanup() { m_driver.reset(); }

    void recommendsARaiseAndCopiesWithOneClick()
    {
        QVERIFY(limit()->value() > 1000);
        const auto *summary = m_driver->window.findChild<QLabel *>("summary");
        QVERIFY(summary->text().contains("Raise", Qt::CaseInsensitive));
        QTRY_COMPARE(summary->visibleRegion().boundingRect(), summary->rect());
        QVERIFY(text().contains(QLocale(QLocale::English).toString(limit()->value())));
        QVERIFY(text().contains("cn-hangzhou"));
        m_driver->click("Copy ticket");
        QCOMPARE(QApplication::clipboard()->text(), text());
    }

    void aCalmRangeGetsItsLoadAndTheSafePaces()
    {
        WindowDriver calm;
        calm.advance(Seconds(120));
        calm.click("Draft ticket");
        QVERIFY(calm.shows("Neither option is needed"));
        QVERIFY(calm.shows("The steady load is"));
        QVERIFY(calm.shows("Stop or pace batch jobs on sellers"));
    }

    void draftsACapOnRequest()
    {
        m_driver->click("A cap");
        QVERIFY(limit()->value() < 1000);
        QVERIFY(text().contains(QString::number(limit()->value())));
    }

    void theSliderSetsTheRequestAndItsOutcome()
    {
        const auto *outcome = m_driver->window.findChild<QLabel *>("outcome");
        limit()->selectAll();
        QTest::keyClicks(limit(), "1300");
        QTest::keyClick(limit(), Qt::Key_Return);
        QVERIFY(editor()->isVisible());
        QTest::keyClick(m_driver->named<QSlider>("Triggered limit"), Qt::Key_Right);
        QCOMPARE(limit()->value(), 1350);
        QVERIFY(text().contains("1,350"));
        // 2.7 M documents at 1,350 a second take 2,000 s.
        QVERIFY2(outcome->text().contains("33 min"), qPrintable(outcome->text()));
        QVERIFY(m_driver->button("A raise")->isChecked());
    }

    void switchesLanguageAndMarkup()
    {
        m_driver->click("Markdown");
        QVERIFY(text().startsWith("# "));
        m_driver->click("中文");
        QVERIFY(text().contains("主表"));
    }

    void anUntouchedDraftFollowsARefresh()
    {
        m_driver->advance(Seconds(75));
        QVERIFY(!text().contains("02:01:15"));
        m_driver->click("Refresh figures");
        QVERIFY(text().contains("02:01:15"));
    }

    void editsSurviveEveryRefreshUntilReplaced()
    {
        QTest::keyClicks(editor(), "Call me. ");
        const QString edited = text();
        QVERIFY(m_driver->button("Replace with the new draft") == nullptr);
        m_driver->advance(Seconds(75));
        for (const char *button : {"Refresh figures", "A cap", "Markdown", "Close", "Draft ticket"}) {
            m_driver->click(button);
            QCOMPARE(text(), edited);
        }
        m_driver->click("Replace with the new draft");
        QVERIFY(text().contains("02:01:15") && !text().contains("Call me."));
        QTest::keySequence(editor(), QKeySequence::Undo);
        QCOMPARE(text(), edited);
        m_driver->click("Refresh figures");
        QCOMPARE(text(), edited);
    }

    void editsMoveToTheWindowThatReplacesTheirs()
    {
        QTest::keyClicks(editor(), "Call me. ");
        WindowDriver successor;
        successor.feed(successor.incident.history());
        successor.window.adoptTicketEdits(m_driver->window);
        QCOMPARE(successor.named<QPlainTextEdit>("Ticket text")->toPlainText(), text());
    }

    void savingEverythingShowsAnEditedTicketThatIsBehind()
    {
        QTest::keyClicks(editor(), "Call me. ");
        m_driver->click("Close");
        m_driver->advance(Seconds(75));
        m_driver->press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        QTRY_VERIFY(m_driver->button("Replace with the new draft") != nullptr);
        QVERIFY(text().contains("Call me."));
    }

    void leavesOutASecondThatIsStillBeingCounted()
    {
        const QString before = text();
        m_driver->feed({.changes = {{secondOf(m_driver->now), {{.updates = 7}}}}});
        m_driver->click("Refresh figures");
        QCOMPARE(text(), before);
    }

    void masksLiteralsUnlessToldOtherwise()
    {
        QVERIFY(!text().contains(SyntheticIncident::secretLiteral) && !text().contains(SyntheticIncident::secretKey));
        QTest::mouseClick(m_driver->button("Mask key values"), Qt::LeftButton, {}, QPoint(8, 8));
        QVERIFY(text().contains(SyntheticIncident::secretLiteral) || text().contains(SyntheticIncident::secretKey));
    }
};

JOINWATCH_SUITE(TicketDialogTest)

} // namespace joinwatch::test

#include "ticket_dialog_test.moc"
