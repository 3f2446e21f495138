#include "tests/support/suite.h"
#include "ui/verify/verify_dialog.h"

#include <QPushButton>
#include <QTableView>
#include <QTest>

namespace joinwatch::test {

using namespace std::chrono_literals;

class VerifyDialogTest : public QObject
{
    Q_OBJECT

    static QPushButton *buttonIn(const QWidget &dialog, const QString &text)
    {
        const QList<QPushButton *> buttons = dialog.findChildren<QPushButton *>();
        const auto found = std::ranges::find(buttons, text, &QPushButton::text);
        return found == buttons.end() ? nullptr : *found;
    }

private slots:
    void aTimeStartsItAtOnceAndCancellingStillLeadsToTheIds()
    {
        VerifyDialog dialog("shop", QTimeZone::utc());
        std::vector<VerifyRequest> requests;
        int cancels = 0;
        connect(&dialog, &VerifyDialog::startRequested,
                [&](const VerifyRequest &request) { requests.push_back(request); });
        connect(&dialog, &VerifyDialog::cancelRequested, [&] { ++cancels; });
        dialog.show();
        dialog.startOnChanges(601s);
        dialog.startOnChanges(5s);
        QCOMPARE(requests.size(), 1);
        QCOMPARE(requests[0].changedSince, Seconds(11min));
        QVERIFY(!buttonIn(dialog, "Save the &ids…")->isEnabled());

        QTest::mouseClick(buttonIn(dialog, "&Cancel"), Qt::LeftButton);
        QCOMPARE(cancels, 1);
        Verification result{.cutShort = "It was cancelled."};
        result.add({.id = "4711", .fields = {"price"}});
        result.addUndecided({.id = "4712", .fields = {"price"}});
        dialog.showResult(result);
        QCOMPARE(dialog.findChild<QTableView *>()->model()->index(1, 1).data(), "undecided (stale)");
        QVERIFY(buttonIn(dialog, "Save the &undecided ids…")->isVisible());
        QCOMPARE(dialog.findChild<QTableView *>()->model()->index(0, 0).data(), "4711");
        QVERIFY(buttonIn(dialog, "Save the &ids…")->isEnabled());

        QTest::mouseClick(buttonIn(dialog, "A sample of"), Qt::LeftButton);
        QTest::mouseClick(buttonIn(dialog, "&Start"), Qt::LeftButton);
        QCOMPARE(requests.back().sample, 5000);
        QVERIFY(!requests.back().changedSince);
        QCOMPARE(dialog.findChild<QTableView *>()->model()->rowCount(), 0);
    }
};

JOINWATCH_SUITE(VerifyDialogTest)

} // namespace joinwatch::test

#include "verify_dialog_test.moc"
