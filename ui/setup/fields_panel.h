#pragma once

#include "models/setup/setup_job.h"

#include <QWidget>

class QTreeWidget;

namespace joinwatch {

class SettingsForm;

/// Which field of a document holds which column, as learned or stated, above the setting of the selected one.
class FieldsPanel : public QWidget
{
    Q_OBJECT

public:
    explicit FieldsPanel(SetupDraft &draft, QWidget *parent = nullptr);

    /// Also lists the draft's columns afresh.
    void setLearned(const LearnedFields &learned);

signals:
    void learningWanted();

private:
    struct Row
    {
        int join = 0; ///< In SetupDraft::joins.
        QString column;
        std::optional<QString> learned; ///< Empty if no field fits it.
    };

    void addDetailFields();
    void showRows();
    const Row *selectedRow() const;

    SetupDraft &m_draft;
    std::vector<Row> m_rows;
    QTreeWidget *m_list;
    SettingsForm *m_details;
};

} // namespace joinwatch
