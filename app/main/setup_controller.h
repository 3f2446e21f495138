#pragma once

#include "app/login/secrets.h"
#include "ui/setup/password_prompt.h"
#include "ui/setup/setup_dialog.h"

#include <QThreadPool>

namespace joinwatch {

/// Where the set-up dialog offers to save a new pipeline.
QString pipelinesFolder();

/// Opens the set-up dialog and the password prompts, and does their file, server and keychain work on other threads.
/// No call blocks. Every dialog is a child of the `window` that is given, and deletes itself when it closes.
class SetupController : public QObject
{
    Q_OBJECT

public:
    /// `secrets` must outlive it.
    explicit SetupController(Secrets &secrets, QObject *parent = nullptr);
    ~SetupController() override;

    void newPipeline(QWidget *window);
    /// With SetupStep::Check, this is doctor. `clockOffset` is the server's, where it is known.
    void editPipeline(const QString &path, QWidget *window, SetupStep step = SetupStep::Connect,
                      Milliseconds clockOffset = {});

    /// Turns TLS off in the file, and emits saved().
    void allowPlainText(const QString &path);

    void askMysqlPassword(const MysqlSettings &mysql, QWidget *window);
    void askSearchPassword(const SearchSettings &search, QWidget *window);
    /// A typed password goes to the keychain only after one of these, so that a slip does not replace a good one.
    void noteMysqlLogin(const MysqlSettings &mysql);
    void noteSearchLogin(const SearchSettings &search);

signals:
    /// The file is written, and the passwords that were typed for it are in Secrets.
    void saved(const QString &path);
    /// The password is in Secrets, so the next attempt to log in uses it.
    void passwordEntered();
    /// For the window: a file could not be read, or the keychain did not take a password.
    void failed(const QString &message);

private:
    template <typename Work, typename OnResult>
    void runInBackground(QObject *receiver, const Work &work, const OnResult &onResult);

    void openDialog(SetupDraft draft, QWidget *window, SetupStep step);
    void openPrompt(const QString &account, PasswordPrompt::Kind kind, QWidget *window);
    void serve(SetupDialog *dialog);
    void keepSecret(const QString &account, const QString &secret, bool inKeychain);
    void storeInKeychain(const QString &account);

    Secrets &m_secrets;
    std::map<QString, QString> m_forKeychain; ///< By account: typed to be kept, and not known to work yet.
    std::map<QString, QString> m_accepted;    ///< By account: what a server has accepted from a dialog.
    std::stop_source m_quit;
    QThreadPool m_pool;
};

} // namespace joinwatch
