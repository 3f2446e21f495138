#pragma once

#include "models/setup/setup_job.h"

#include <QWidget>

#include <map>

class QComboBox;
class QLineEdit;
class QPushButton;
class QTreeWidget;

namespace joinwatch {

class JoinEditor;
class PastePanel;

/// Picks the database and the primary table, and confirms the joins. Or it takes all that from pasted SQL.
class TablesPage : public QWidget
{
    Q_OBJECT

public:
    explicit TablesPage(SetupDraft &draft, QWidget *parent = nullptr);

    void setDatabases(const QStringList &databases);
    void setSchema(const SchemaOutline &schema);
    void setFacts(const std::vector<JoinFacts> &facts);
    void offerLayout(const ImportedLayout &layout);
    /// After something else has changed the draft's database or joins.
    void reload();

signals:
    void edited();
    void jobWanted(joinwatch::SetupJob job);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void pickDatabase(const QString &database);
    void pickPrimary(const QString &table);
    void filterTables();
    void showPasting(bool isPasting);
    void takePasted();

    SetupDraft &m_draft;
    QStringList m_databases;
    SchemaOutline m_schema;
    std::map<QString, JoinChoices> m_setAside; ///< By primary table, so that a stray click loses no work.
    QComboBox *m_database;
    QLineEdit *m_filter;
    QTreeWidget *m_tables;
    QPushButton *m_switch;
    JoinEditor *m_joins;
    PastePanel *m_paste;
};

} // namespace joinwatch
