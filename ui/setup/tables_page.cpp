#include "ui/setup/tables_page.h"

#include "models/core/format.h"
#include "models/setup/join_proposals.h"
#include "models/views/tool_tip.h"
#include "ui/setup/join_editor.h"
#include "ui/setup/list_panel.h"
#include "ui/setup/paste_panel.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

namespace joinwatch {

TablesPage::TablesPage(SetupDraft &draft, QWidget *parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_database(new QComboBox)
    , m_filter(new QLineEdit)
    , m_tables(newList(tr("Tables"), {tr("Table"), tr("Rows, about")}))
    , m_switch(newSideButton({}))
    , m_joins(new JoinEditor(draft, m_schema))
    , m_paste(new PastePanel(draft))
{
    m_database->setAccessibleName(tr("Database"));
    m_database->setPlaceholderText(tr("Choose the database"));
    m_database->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_filter->setAccessibleName(tr("Find a table"));
    m_filter->setPlaceholderText(m_filter->accessibleName());
    m_tables->headerItem()->setTextAlignment(1, Qt::AlignRight);

    QWidget *picker =
        newListPanel(tr("Pick the table with one row per document"), nullptr, {m_database, m_filter, m_tables});
    picker->layout()->addWidget(m_switch);
    picker->setFixedWidth(310);
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(panelGap);
    layout->addWidget(picker);
    layout->addWidget(m_joins, 1);
    layout->addWidget(m_paste, 1);
    setFocusProxy(m_database);

    connect(m_database, &QComboBox::textActivated, this, &TablesPage::pickDatabase);
    m_filter->installEventFilter(this);
    connect(m_filter, &QLineEdit::textChanged, this, &TablesPage::filterTables);
    // Not the current item, which Qt also moves when the list merely gets the focus.
    connect(m_tables, &QTreeWidget::itemSelectionChanged, this, [this] {
        if (const QTreeWidgetItem *item = m_tables->selectedItems().value(0)) {
            pickPrimary(item->text(0));
        }
    });
    connect(m_joins, &JoinEditor::edited, this, &TablesPage::edited);
    connect(m_joins, &JoinEditor::layoutChanged, this, [this] { emit jobWanted(SetupJob::MeasureJoins); });
    connect(m_switch, &QPushButton::clicked, this, [this] { showPasting(m_paste->isHidden()); });
    connect(m_paste, &PastePanel::edited, this, &TablesPage::edited);
    connect(m_paste, &PastePanel::readWanted, this, [this] { emit jobWanted(SetupJob::ReadPasted); });
    connect(m_paste, &PastePanel::taken, this, &TablesPage::takePasted);
    showPasting(false);
    reload();
}

void TablesPage::showPasting(bool isPasting)
{
    m_joins->setVisible(!isPasting);
    m_paste->setVisible(isPasting);
    m_switch->setText(isPasting ? tr("Back to the joins") : tr("Or paste the sync's SQL…"));
    if (isPasting) {
        m_paste->setFocus();
    }
}

void TablesPage::offerLayout(const ImportedLayout &layout)
{
    m_paste->offer(layout);
}

void TablesPage::takePasted()
{
    showPasting(false);
    reload();
    m_joins->setFocus();
    emit edited();
    setDatabases(m_databases);
}

/// In the search field, Enter and Down pick the first table that is found, where Enter would leave the step.
bool TablesPage::eventFilter(QObject *watched, QEvent *event)
{
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent *>(event)->key() : 0;
    const bool isSearching = m_draft.joins.empty() || !m_filter->text().isEmpty();
    if (!isSearching || (key != Qt::Key_Return && key != Qt::Key_Enter && key != Qt::Key_Down)) {
        return QWidget::eventFilter(watched, event);
    }
    if (QTreeWidgetItem *first = *QTreeWidgetItemIterator(m_tables, QTreeWidgetItemIterator::NotHidden)) {
        m_tables->setCurrentItem(first);
        m_tables->setFocus();
    }
    return true;
}

void TablesPage::reload()
{
    m_schema.clear();
    m_tables->clear();
    m_database->clear();
    if (!m_draft.mysql.database.isEmpty()) {
        m_database->addItem(m_draft.mysql.database);
        m_database->setCurrentIndex(0);
    }
    m_joins->reload();
}

void TablesPage::setDatabases(const QStringList &databases)
{
    m_databases = databases;
    QString &database = m_draft.mysql.database;
    if (database.isEmpty() && databases.size() == 1) {
        database = databases.front();
    }
    m_tables->clear();
    m_database->clear();
    m_database->addItems(databases);
    if (!database.isEmpty() && !databases.contains(database)) {
        m_database->addItem(database);
    }
    m_database->setCurrentIndex(m_database->findText(database));
    if (!database.isEmpty()) {
        emit jobWanted(SetupJob::ReadSchema);
    } else if (!m_draft.joins.empty()) {
        emit jobWanted(SetupJob::MeasureJoins);
    }
}

void TablesPage::pickDatabase(const QString &database)
{
    if (database != m_draft.mysql.database) {
        m_draft.mysql.database = database;
        m_draft.joins = choicesOf(chosenRoles(m_draft.joins));
        m_schema.clear();
        m_setAside.clear();
        m_tables->clear();
        m_joins->reload();
        emit edited();
    }
    emit jobWanted(SetupJob::ReadSchema);
}

void TablesPage::setSchema(const SchemaOutline &schema)
{
    m_schema = schema;
    // The primary table is usually among the largest.
    std::ranges::stable_sort(m_schema, std::greater(), &TableOutline::estimatedRows);

    const QSignalBlocker noPicks(m_tables);
    m_tables->clear();
    for (const TableOutline &table : m_schema) {
        auto *item =
            new QTreeWidgetItem(m_tables, {table.name, formatShortCount(static_cast<double>(table.estimatedRows))});
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        item->setToolTip(0, plainToolTip(table.shards > 1 ? tr("%1 shards").arg(table.shards) : table.name));
        if (!m_draft.joins.empty() && table.name == m_draft.joins.front().role.table) {
            m_tables->setCurrentItem(item);
        }
    }
    filterTables();
    if (m_database->hasFocus()) {
        m_filter->setFocus();
    }
    if (!m_draft.joins.empty()) {
        proposeJoins(m_draft.joins, m_schema, false);
        m_joins->reload();
        emit jobWanted(SetupJob::MeasureJoins);
    }
}

void TablesPage::setFacts(const std::vector<JoinFacts> &facts)
{
    // What is checked and saved must be what the user last saw.
    if (isVisible() && isEnabled()) {
        weighSamples(m_draft.joins, facts);
    }
    m_joins->setFacts(facts);
}

void TablesPage::pickPrimary(const QString &table)
{
    JoinChoices &joins = m_draft.joins;
    if (!joins.empty()) {
        m_setAside[joins.front().role.table] = joins;
    }
    const bool isNew = !m_setAside.contains(table);
    if (isNew) {
        joins = choicesOf({{.table = table}});
    } else {
        joins = m_setAside[table];
    }
    proposeJoins(joins, m_schema, isNew);
    showPasting(false);
    m_joins->reload();
    emit edited();
    emit jobWanted(SetupJob::MeasureJoins);
}

void TablesPage::filterTables()
{
    for (int row = 0; row < m_tables->topLevelItemCount(); ++row) {
        QTreeWidgetItem *item = m_tables->topLevelItem(row);
        item->setHidden(!item->text(0).contains(m_filter->text().trimmed(), Qt::CaseInsensitive));
    }
}

} // namespace joinwatch
