#pragma once

#include "models/setup/setup_job.h"

#include <QWidget>

#include <map>

class QComboBox;
class QLineEdit;
class QTreeWidget;

namespace joinwatch {

class JoinEditor;

/// Picks the database and the primary table, and confirms the joins.
class TablesPage : public QWidget
{
    Q_OBJECT

public:
    explicit TablesPage(SetupDraft &draft, QWidget *parent = nullptr);

    void setDatabases(const QStringList &databases);
    void setSchema(const SchemaOutline &schema);
    void setFacts(const std::vector<JoinFacts> &facts);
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

    SetupDraft &m_draft;
    SchemaOutline m_schema;
    std::map<QString, JoinChoices> m_setAside; ///< By primary table, so that a stray click loses no work.
    QComboBox *m_database;
    QLineEdit *m_filter;
    QTreeWidget *m_tables;
    JoinEditor *m_joins;
};

} // namespace joinwatch
