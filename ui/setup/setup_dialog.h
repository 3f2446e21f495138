#pragma once

#include "models/setup/setup_job.h"

#include <QDialog>

#include <map>

class QPushButton;
class QStackedWidget;
class QTabBar;

namespace joinwatch {

class CheckPage;
class Notice;
class SearchPage;
class TablesPage;

enum class SetupStep { Connect, Tables, Search, Limits, Check };

/// Sets up a new pipeline, or edits one. It touches no server or file: it requests jobs, and is given their answers.
class SetupDialog : public QDialog
{
    Q_OBJECT

public:
    explicit SetupDialog(SetupDraft draft, QWidget *parent = nullptr);
    ~SetupDialog() override;

    const SetupDraft &draft() const { return m_draft; }
    SetupStep step() const;
    /// Does nothing but say why while a field holds a mistake.
    void goTo(SetupStep step);

    /// Dropped unless it answers the latest request for its job, and nothing that the job depends on has changed.
    void answer(const SetupAnswer &answer);

signals:
    void requested(const joinwatch::SetupRequest &request);
    /// Just before the dialog is accepted.
    void saved(const QString &path);

private:
    void addPages();
    QLayout *newButtonRow();
    void showStep(SetupStep step);
    void refreshPage();
    void updateButtons();
    bool refuse(const QString &mistake);
    QString mistakeOnPage() const;
    void noteEdit();
    void forgetServer();

    void advance();
    void chooseFile(const std::function<void()> &then);
    void chooseAuthority();
    void connectWith(TlsMode tls);
    void request(SetupJob job, bool mayReplace = false);

    void take(const SetupFailure &failure);
    void take(const ServerOutline &server);
    void take(const SchemaOutline &schema);
    void take(const std::vector<JoinFacts> &facts);
    void take(const IndexList &indexes);
    void take(const LearnedFields &fields);
    void take(const ApplicationList &applications);
    void take(const ImportedLayout &layout);
    void take(const Findings &findings);
    void take(const SaveQuestion &question);
    void take(const SavedPipeline &pipeline);

    SetupDraft m_draft;
    std::map<SetupJob, int> m_awaited; ///< The ticket of each job that is under way.
    int m_lastTicket = 0;
    bool m_isConnected = false;

    QTabBar *m_steps;
    QStackedWidget *m_pages;
    TablesPage *m_tables;
    SearchPage *m_search;
    CheckPage *m_check;
    Notice *m_notice;
    QPushButton *m_back;
    QPushButton *m_next;
    QPushButton *m_save;
};

} // namespace joinwatch
