#pragma once

#include "models/setup/setup_job.h"

#include <QWidget>

class QComboBox;

namespace joinwatch {

class FieldsPanel;
class LayoutOffer;
class NameCompleter;
class SettingsForm;

/// The optional search side with its fields, and the import of an Alibaba Cloud application's layout.
class SearchPage : public QWidget
{
    Q_OBJECT

public:
    explicit SearchPage(SetupDraft &draft, QWidget *parent = nullptr);

    void setApplications(const QStringList &names);
    void setIndexes(const QStringList &names);
    void setFields(const LearnedFields &fields);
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
    void wantIndexes();

    SetupDraft &m_draft;
    QStringList m_indexes;
    std::pair<SearchSettings, QString> m_indexesAskedWith; ///< The settings but for the index, and the password.
    NameCompleter *m_indexCompleter = nullptr;
    QComboBox *m_application;
    LayoutOffer *m_offer;
    FieldsPanel *m_fields;
    SettingsForm *m_openSearch;
    SettingsForm *m_alibaba;
    QWidget *m_import;
};

} // namespace joinwatch
