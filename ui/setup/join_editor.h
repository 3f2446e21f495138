#pragma once

#include "models/setup/setup_job.h"

#include <QWidget>

class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace joinwatch {

class SettingsForm;

/// The joins to tick, with each one's ratio and index, above the settings of the selected one.
class JoinEditor : public QWidget
{
    Q_OBJECT

public:
    /// The schema gives the names to complete. It must outlive the editor.
    JoinEditor(SetupDraft &draft, const SchemaOutline &schema, QWidget *parent = nullptr);

    /// After something else has changed the draft's joins.
    void reload();
    void setFacts(const std::vector<JoinFacts> &facts);

signals:
    void edited();
    /// A join is new, or leads somewhere else now, so its facts are unknown.
    void layoutChanged();

private:
    void addDetailFields();
    void addFieldsOfOneKind(QLineEdit *foreignKey);
    void addJoin();
    void showJoins();
    void showFacts(int index);
    int selectedIndex() const;
    Role selected() const;
    TableOutline outlineOf(int index) const;

    SetupDraft &m_draft;
    const SchemaOutline &m_schema;
    std::vector<JoinFacts> m_facts;
    std::vector<QTreeWidgetItem *> m_items; ///< By SetupDraft::joins.
    QTreeWidget *m_tree;
    SettingsForm *m_details;
};

} // namespace joinwatch
