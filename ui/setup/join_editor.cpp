#include "ui/setup/join_editor.h"

#include "models/core/format.h"
#include "models/pipeline/filter.h"
#include "models/views/tool_tip.h"
#include "ui/setup/list_panel.h"
#include "ui/setup/name_completer.h"
#include "ui/setup/settings_form.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QTreeWidget>

namespace joinwatch {
namespace {

enum JoinColumn { JoinedTable, JoinedOn, JoinRatio, JoinIndex, JoinRowsFound, JoinSource };

QString originText(JoinChoice::Origin origin)
{
    switch (origin) {
    case JoinChoice::Origin::ForeignKey:
        return JoinEditor::tr("foreign key");
    case JoinChoice::Origin::ColumnName:
        return JoinEditor::tr("column name");
    case JoinChoice::Origin::ByHand:
        return JoinEditor::tr("you");
    case JoinChoice::Origin::Pipeline:
        break;
    }
    return JoinEditor::tr("pipeline");
}

/// A field trims its text, and is empty for a part that is not stated. So outer spaces and "nothing" go in quotes.
QString idPartText(const std::optional<QString> &part)
{
    const bool needsQuotes = part && (part->isEmpty() || *part != part->trimmed() || part->startsWith(u'"'));
    return needsQuotes ? u'"' + *part + u'"' : part.value_or(QString());
}

std::optional<QString> idPartIn(const QString &text)
{
    if (text.size() >= 2 && text.startsWith(u'"') && text.endsWith(u'"')) {
        return text.sliced(1).chopped(1);
    }
    return text.isEmpty() ? std::nullopt : std::optional(text);
}

} // namespace

JoinEditor::JoinEditor(SetupDraft &draft, const SchemaOutline &schema, QWidget *parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_schema(schema)
    , m_tree(newList(tr("Joins"),
                     {tr("Table"), tr("Joined on"), tr("Ratio, about"), tr("Index"), tr("Sample"), tr("From")}))
    , m_details(new SettingsForm({}))
{
    m_tree->setExpandsOnDoubleClick(false);
    m_tree->setIndentation(14);
    m_tree->header()->setSectionResizeMode(JoinedTable, QHeaderView::ResizeToContents);
    m_tree->header()->setSectionResizeMode(JoinedOn, QHeaderView::Stretch);
    m_tree->headerItem()->setTextAlignment(JoinRatio, Qt::AlignRight);
    m_tree->headerItem()->setTextAlignment(JoinIndex, Qt::AlignHCenter);
    m_tree->headerItem()->setTextAlignment(JoinRowsFound, Qt::AlignHCenter);
    QPushButton *add = newSideButton(tr("Add a join"));
    add->setToolTip(tr("Joins another table to the selected one."));
    addDetailFields();

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(panelGap);
    layout->addWidget(newListPanel(tr("Tick the tables that the documents are joined to"), add, {m_tree}), 1);
    layout->addWidget(m_details);
    setFocusProxy(m_tree);

    connect(add, &QPushButton::clicked, this, &JoinEditor::addJoin);
    connect(m_tree, &QTreeWidget::currentItemChanged, m_details, &SettingsForm::refresh);
    connect(m_tree, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem *item) {
        const auto index = static_cast<int>(std::ranges::find(m_items, item) - m_items.begin());
        choose(m_draft.joins, index, item->checkState(JoinedTable) == Qt::Checked);
        item->setExpanded(item->isExpanded() || m_draft.joins[index].chosen);
        showJoins();
        emit edited();
    });
    connect(m_details, &SettingsForm::edited, this, [this] { setFacts({}); });
    connect(m_details, &SettingsForm::editingFinished, this, &JoinEditor::layoutChanged);
    reload();
}

void JoinEditor::addDetailFields()
{
    const auto target = [this]() -> Role & {
        return m_draft.joins[selectedIndex()].role;
    };
    const auto addColumns = [&](const QString &label, const QString &hint, QStringList Role::*columns) {
        static const QRegularExpression comma(QStringLiteral(R"(\s*[,，]\s*)"));
        return m_details->addField(
            label, hint, [=, this] { return (selected().*columns).join(u", "); },
            [=](const QString &text) { target().*columns = text.split(comma, Qt::SkipEmptyParts); });
    };

    QLineEdit *table = m_details->addField(
        tr("Table"), tr("sellers, sellers_* or other_db.sellers"), [this] { return selected().table; },
        [=](const QString &text) { target().table = text; });
    m_details->setFocusProxy(table);
    QLineEdit *key = addColumns(tr("Key"), tr("Its primary key"), &Role::key);
    QLineEdit *foreignKey =
        addColumns(tr("Foreign key"), tr("The parent table's columns that equal the key"), &Role::foreignKey);
    addFieldsOfOneKind(foreignKey);
    QLineEdit *columns = addColumns(tr("Synced columns"), tr("Optional: those that search uses"), &Role::columns);
    QLineEdit *filter = m_details->addField(
        tr("Filter"), tr("Optional: state IN (1, 2) AND gone IS NULL"),
        [this] { return writeFilter(selected().filter); },
        [=](const QString &text) { target().filter = parseFilter(text); });

    new NameCompleter(table, [this] {
        QStringList names;
        std::ranges::transform(m_schema, std::back_inserter(names), &TableOutline::name);
        return names;
    });
    new NameCompleter(foreignKey, [this] { return outlineOf(selected().parent).columns; });
    for (QLineEdit *field : {key, columns, filter}) {
        new NameCompleter(field, [this] { return outlineOf(selectedIndex()).columns; });
    }
}

/// The primary table has the form of the id, where a join has its foreign key and its kind.
void JoinEditor::addFieldsOfOneKind(QLineEdit *foreignKey)
{
    const auto addIdPart = [this](const QString &label, const QString &hint, std::optional<QString> Role::*part) {
        return m_details->addField(
            label, hint, [=, this] { return idPartText(selected().*part); },
            [=, this](const QString &text) { m_draft.joins.front().role.*part = idPartIn(text); });
    };
    const QLineEdit *prefix =
        addIdPart(tr("Id prefix"), tr("Optional: before the key in a document's id"), &Role::idPrefix);
    const QLineEdit *separator =
        addIdPart(tr("Id separator"), tr("Optional: between the key's columns; \"\" for none"), &Role::idSeparator);
    QComboBox *kind = m_details->addChoice(
        tr("Join"), {tr("Left: the parent is synced with or without a row here"), tr("Inner: only with a row here")},
        [this] { return selected().inner ? 1 : 0; },
        [this](int choice) { m_draft.joins[selectedIndex()].role.inner = choice == 1; });
    connect(kind, &QComboBox::activated, this, &JoinEditor::layoutChanged);
    m_details->onRefresh([=, this] {
        for (const QWidget *field : QList<const QWidget *>{prefix, separator, foreignKey, kind}) {
            m_details->setFieldVisible(field, (field == prefix || field == separator) == (selectedIndex() == 0));
        }
    });
}

Role JoinEditor::selected() const
{
    return m_items.empty() ? Role() : m_draft.joins[selectedIndex()].role;
}

/// Empty for a table of another database.
TableOutline JoinEditor::outlineOf(int index) const
{
    const TableOutline *table = index < 0 ? nullptr : findTable(m_schema, m_draft.joins[index].role.table);
    return table == nullptr ? TableOutline() : *table;
}

int JoinEditor::selectedIndex() const
{
    const auto found = std::ranges::find(m_items, m_tree->currentItem());
    return found == m_items.end() ? 0 : static_cast<int>(found - m_items.begin());
}

void JoinEditor::reload()
{
    m_items.clear();
    m_tree->clear();
    for (const JoinChoice &choice : m_draft.joins) {
        const int parent = choice.role.parent;
        m_items.push_back(parent < 0 ? new QTreeWidgetItem(m_tree) : new QTreeWidgetItem(m_items[parent]));
    }
    setFacts({});
    // In a long list, what is proposed further out would bury the primary table's own joins.
    constexpr size_t shortList = 12;
    for (const JoinChoice &choice : m_draft.joins) {
        if (const int parent = choice.role.parent;
            parent == 0 || (parent > 0 && (choice.chosen || m_items.size() <= shortList))) {
            m_items[parent]->setExpanded(true);
        }
    }
    m_tree->setCurrentItem(m_tree->topLevelItem(0));
    m_details->refresh();
    setEnabled(!m_items.empty());
}

void JoinEditor::setFacts(const std::vector<JoinFacts> &facts)
{
    m_facts = facts;
    showJoins();
}

void JoinEditor::addJoin()
{
    m_draft.joins.push_back({{.parent = selectedIndex()}, JoinChoice::Origin::ByHand});
    choose(m_draft.joins, static_cast<int>(m_draft.joins.size()) - 1, true);
    reload();
    m_tree->setCurrentItem(m_items.back());
    m_details->setFocus();
    emit edited();
    emit layoutChanged();
}

void JoinEditor::showJoins()
{
    const QSignalBlocker noTicks(m_tree);
    for (int index = 0; index < std::ssize(m_items); ++index) {
        const JoinChoice &choice = m_draft.joins[index];
        const Role &role = choice.role;
        QTreeWidgetItem &item = *m_items[index];
        item.setText(JoinedTable, role.alias.isEmpty() ? role.table : tr("%1 as %2").arg(role.table, role.alias));
        const QStringList key = index < std::ssize(m_facts) ? m_facts[index].key : QStringList();
        const QString equation = equationText(m_draft.joins, index, key.isEmpty() ? outlineOf(index).primaryKey : key);
        item.setText(JoinedOn,
                     index == 0 ? tr("primary table") : (role.inner ? tr("%1, inner").arg(equation) : equation));
        if (index > 0) {
            item.setCheckState(JoinedTable, choice.chosen ? Qt::Checked : Qt::Unchecked);
            item.setText(JoinSource, originText(choice.origin));
        }
        for (const int column : {JoinedTable, JoinedOn}) {
            item.setToolTip(column, plainToolTip(item.text(column)));
        }
        showFacts(index);
    }
}

void JoinEditor::showFacts(int index)
{
    QTreeWidgetItem &item = *m_items[index];
    const auto show = [&](JoinColumn column, const QString &text, const QString &toolTip = {}, bool warns = false) {
        item.setText(column, warns ? QStringLiteral("◆ ") + text : text);
        item.setToolTip(column, plainToolTip(toolTip));
        item.setData(column, Qt::ForegroundRole, warns ? themeOf(palette()).warning : QVariant());
    };
    item.setTextAlignment(JoinRatio, Qt::AlignRight | Qt::AlignVCenter);
    item.setTextAlignment(JoinIndex, Qt::AlignCenter);
    show(JoinRatio, index == 0 ? QString() : QStringLiteral("–"));
    item.setTextAlignment(JoinRowsFound, Qt::AlignCenter);
    show(JoinIndex, item.text(JoinRatio));
    show(JoinRowsFound, item.text(JoinRatio));
    if (index >= std::ssize(m_facts)) {
        return;
    }
    const JoinFacts &facts = m_facts[index];
    if (!facts.problem.isEmpty()) {
        show(JoinIndex, tr("does not fit"), facts.problem, true);
    } else if (index > 0) {
        const QString slow = tr("No index serves this join, so its fan-out comes from a slow pass over the table. The "
                                "last step shows the fix.");
        show(JoinIndex, facts.indexed ? tr("yes") : tr("none"), facts.indexed ? QString() : slow, !facts.indexed);
    }
    if (const JoinSample &sample = facts.sample; sample.values > 0) {
        show(JoinRowsFound, tr("%1 of %2").arg(sample.found).arg(sample.values),
             tr("Of the values in the first and last rows, so many name a row of the other table."), sample.refutes());
    }
    if (facts.ratio && index > 0) {
        const QString definition =
            tr("Primary rows for each row of this table, by the server's estimates. The limit is %1.");
        show(JoinRatio, tr("%1 : 1").arg(formatNumber(*facts.ratio)),
             definition.arg(formatNumber(m_draft.limits.fanout)), *facts.ratio > m_draft.limits.fanout);
    }
}

} // namespace joinwatch
