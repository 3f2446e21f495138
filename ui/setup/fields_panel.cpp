#include "ui/setup/fields_panel.h"

#include "ui/setup/list_panel.h"
#include "ui/setup/settings_form.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>

namespace joinwatch {

FieldsPanel::FieldsPanel(SetupDraft &draft, QWidget *parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_list(newList(tr("Fields"), {tr("Column"), tr("Field"), tr("From")}))
    , m_details(new SettingsForm({}))
{
    m_list->header()->setSectionResizeMode(1, QHeaderView::Stretch);
    QPushButton *learn = newSideButton(tr("Learn"));
    learn->setToolTip(tr("Holds a sample of documents against their rows, to see which field has which column."));
    addDetailFields();

    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(panelGap);
    layout->addWidget(newListPanel(tr("Which field holds which column"), learn, {m_list}), 1);
    layout->addWidget(m_details);

    connect(learn, &QPushButton::clicked, this, &FieldsPanel::learningWanted);
    connect(m_list, &QTreeWidget::currentItemChanged, m_details, &SettingsForm::refresh);
    connect(m_details, &SettingsForm::edited, this, &FieldsPanel::showRows);
    setLearned({});
}

void FieldsPanel::addDetailFields()
{
    const auto role = [this]() -> Role & {
        return m_draft.joins[selectedRow()->join].role;
    };
    m_details->addField(
        tr("Field"), tr("Empty: learned from the documents"),
        [=, this] { return selectedRow() == nullptr ? QString() : role().fields.value(selectedRow()->column); },
        [=, this](const QString &field) {
            role().fields.remove(selectedRow()->column);
            if (!field.isEmpty()) {
                role().fields.insert(selectedRow()->column, field);
            }
        });
    m_details->addChoice(
        tr("Compared"), {tr("Yes"), tr("No: the sync computes the field")},
        [=, this] { return selectedRow() != nullptr && role().notCompared.contains(selectedRow()->column) ? 1 : 0; },
        [=, this](int choice) {
            role().notCompared.removeAll(selectedRow()->column);
            if (choice == 1) {
                role().notCompared.append(selectedRow()->column);
            }
        });
}

const FieldsPanel::Row *FieldsPanel::selectedRow() const
{
    const int index = m_list->indexOfTopLevelItem(m_list->currentItem());
    return index < 0 || index >= std::ssize(m_rows) ? nullptr : &m_rows[index];
}

void FieldsPanel::setLearned(const LearnedFields &learned)
{
    m_rows.clear();
    m_list->clear();
    auto fieldsOfRole = learned.byRole.begin();
    for (int join = 0; join < std::ssize(m_draft.joins); ++join) {
        if (!m_draft.joins[join].chosen) {
            continue;
        }
        const Role &role = m_draft.joins[join].role;
        const auto fields = fieldsOfRole == learned.byRole.end() ? QMap<QString, QString>() : *fieldsOfRole++;
        QStringList columns = role.columns + fields.keys() + role.fields.keys() + role.notCompared;
        columns.removeDuplicates();
        for (const QString &column : std::as_const(columns)) {
            m_rows.push_back({join, column, fields.contains(column) ? std::optional(fields[column]) : std::nullopt});
            m_list->addTopLevelItem(new QTreeWidgetItem({role.label() + u'.' + column}));
        }
    }
    showRows();
    m_list->setCurrentItem(m_list->topLevelItem(0));
    m_details->setEnabled(!m_rows.empty());
}

void FieldsPanel::showRows()
{
    for (int index = 0; index < std::ssize(m_rows); ++index) {
        const Row &row = m_rows[index];
        const Role &role = m_draft.joins[row.join].role;
        const auto show = [item = m_list->topLevelItem(index)](const QString &field, const QString &source) {
            item->setText(1, field.isEmpty() ? QStringLiteral("–") : field);
            item->setText(2, source);
        };
        if (role.notCompared.contains(row.column)) {
            show({}, tr("not compared"));
        } else if (role.fields.contains(row.column)) {
            show(role.fields[row.column], tr("pipeline"));
        } else if (row.learned) {
            show(*row.learned, row.learned->isEmpty() ? tr("no field fits") : tr("learned"));
        } else {
            show({}, {});
        }
    }
}

} // namespace joinwatch
