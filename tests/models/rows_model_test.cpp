#include "models/views/rows_model.h"
#include "tests/support/suite.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>
#include <QTest>

#include <random>

namespace joinwatch::test {

class RowsModelTest : public QObject
{
    Q_OBJECT

    static std::vector<TableColumn> columns() { return {{"Name"}, {"Count", {}, TableColumn::Kind::Number}}; }

    static TableRow row(const QString &name, std::optional<double> count)
    {
        return {name, {TableCell{name}, TableCell{count ? QString::number(*count) : QString(), count}}};
    }

    static QStringList names(const RowsModel &model)
    {
        QStringList found;
        for (int index = 0; index < model.rowCount(); ++index) {
            found << model.index(index, 0).data().toString();
        }
        return found;
    }

private slots:
    void sortsByValueWithUnknownsLast()
    {
        RowsModel model(columns());
        model.setRows({row("nine", 9), row("unknown", std::nullopt), row("ten", 10)});
        model.sort(1, Qt::DescendingOrder);
        QCOMPARE(names(model), QStringList({"ten", "nine", "unknown"}));
        model.sort(1, Qt::AscendingOrder);
        QCOMPARE(names(model), QStringList({"nine", "ten", "unknown"}));
    }

    void heldRowsNeitherMoveNorGo()
    {
        RowsModel model(columns());
        model.sort(1, Qt::DescendingOrder);
        model.setRows({row("a", 3), row("b", 2), row("c", 1)});
        model.setHeld(true);
        model.setRows({row("new", 9), row("c", 8), row("b", 2)});
        QCOMPARE(names(model), QStringList({"a", "b", "c", "new"}));
        model.setHeld(false);
        QCOMPARE(names(model), QStringList({"new", "c", "b"}));
    }

    void aSelectionStaysWithItsRowThroughRandomRefreshes()
    {
        RowsModel model(columns());
        const QAbstractItemModelTester tester(&model);
        const QSignalSpy resets(&model, &RowsModel::modelReset);
        model.sort(1, Qt::DescendingOrder);
        model.setRows({row("kept", 5)});
        const QPersistentModelIndex selected = model.index(0, 0);

        std::mt19937 random(3);
        for (int round = 0; round < 100; ++round) {
            std::vector<TableRow> rows{row("kept", random() % 20)};
            for (int name = 0; name < 12; ++name) {
                if (random() % 2 == 0) {
                    rows.push_back(row(QString::number(name), random() % 20));
                }
            }
            model.setHeld(random() % 3 == 0);
            model.setRows(rows);
            model.setHeld(false);
            QCOMPARE(model.rowCount(), std::ssize(rows));
            QCOMPARE(selected.data().toString(), "kept");
        }
        QCOMPARE(resets.count(), 0);
    }

    void copiedTextKeepsItsColumnsAndRunsNoFormula()
    {
        RowsModel model(columns());
        model.setRows({row("=cmd()\tand\nmore", 1)});
        QCOMPARE(model.toText({0}), "Name\tCount\n'=cmd() and more\t1\n");
    }
};

JOINWATCH_SUITE(RowsModelTest)

} // namespace joinwatch::test

#include "rows_model_test.moc"
