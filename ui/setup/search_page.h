#pragma once

#include "models/setup/setup_job.h"

#include <QWidget>

class QComboBox;
class QPlainTextEdit;
class QPushButton;

namespace joinwatch {

class SettingsForm;

/// The optional search side, and the import of an Alibaba Cloud application's layout.
class SearchPage : public QWidget
{
    Q_OBJECT

public:
    explicit SearchPage(SetupDraft &draft, QWidget *parent = nullptr);

    void setApplications(const QStringList &names);
    /// Shows the layout. The draft takes it only when the user says so.
    void offerLayout(const ImportedLayout &layout);

signals:
    void edited();
    void jobWanted(joinwatch::SetupJob job);
    void layoutTaken();

private:
    SettingsForm *newOpenSearchForm();
    SettingsForm *newAlibabaForm();
    QWidget *newImportPanel();
    void showKind();
    void withdrawOffer();
    void takeLayout();

    SetupDraft &m_draft;
    std::optional<Pipeline> m_offered;
    QComboBox *m_application;
    QPlainTextEdit *m_preview;
    QPushButton *m_take;
    SettingsForm *m_openSearch;
    SettingsForm *m_alibaba;
    QWidget *m_import;
};

} // namespace joinwatch
