#include "tests/support/dialog_driver.h"
#include "tests/support/suite.h"
#include "ui/setup/start_page.h"

#include <QDir>
#include <QSignalSpy>

using namespace joinwatch;

class StartPageTest : public QObject
{
    Q_OBJECT

private slots:
    void offersTheThreeWaysToStart()
    {
        StartPage page;
        page.show();
        const test::DialogDriver user(page);
        const QSignalSpy create(&page, &StartPage::newPipelineRequested);
        const QSignalSpy open(&page, &StartPage::openRequested);
        const QSignalSpy sample(&page, &StartPage::sampleRequested);
        user.click("New pipeline…");
        QCOMPARE(create.size(), 1);
        user.click("Open…");
        QCOMPARE(open.size(), 1);
        user.click("Open the sample");
        QCOMPARE(sample.size(), 1);
    }

    void enterStartsANewPipelineOnFirstLaunch()
    {
        StartPage page;
        page.show();
        QVERIFY(QTest::qWaitForWindowActive(&page));
        const QSignalSpy create(&page, &StartPage::newPipelineRequested);
        test::DialogDriver(page).pressEnter();
        QCOMPARE(create.size(), 1);
    }

    void quitsByTheSameKeysAsTheWindow()
    {
        StartPage page;
        page.show();
        QVERIFY(QTest::qWaitForWindowActive(&page));
        QTest::keyClick(&page, Qt::Key_Q, Qt::ControlModifier);
        QVERIFY(!page.isVisible());
    }

    void opensEditsAndForgetsRecentFilesByKeyboard()
    {
        const QDateTime opened(QDate(2027, 1, 2), QTime(1, 40));
        StartPage page;
        page.setRecent({{RecentFile::Kind::Pipeline, "shop", "/a/shop.toml", opened},
                        {RecentFile::Kind::Recording, "<b>night</b>", "/a/night.jwr", opened}});
        page.show();
        QVERIFY(QTest::qWaitForWindowActive(&page));
        QCOMPARE(test::DialogDriver(page).rows("Recent").last(),
                 "<b>night</b> | recording | " + QDir::toNativeSeparators("/a/night.jwr") + " | 2027-01-02 01:40");

        QStringList requests;
        connect(&page, &StartPage::recentRequested, this, [&](const QString &path) { requests << "open " + path; });
        connect(&page, &StartPage::editRequested, this, [&](const QString &path) { requests << "edit " + path; });
        connect(&page, &StartPage::forgetRequested, this, [&](const QString &path) { requests << "forget " + path; });
        for (const Qt::Key key : {Qt::Key_Return, Qt::Key_F2, Qt::Key_Down, Qt::Key_F2, Qt::Key_Delete}) {
            QTest::keyClick(page.focusWidget(), key);
        }
        QCOMPARE(requests, QStringList({"open /a/shop.toml", "edit /a/shop.toml", "forget /a/night.jwr"}));
    }
};

JOINWATCH_SUITE(StartPageTest)
#include "start_page_test.moc"
