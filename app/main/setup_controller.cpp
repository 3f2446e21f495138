#include "app/main/setup_controller.h"

#include "app/login/keychain.h"
#include "app/login/resolve_login.h"
#include "app/main/in_background.h"
#include "app/setup/draft_file.h"
#include "app/setup/setup_jobs.h"

#include <QPointer>
#include <QStandardPaths>

namespace joinwatch {

QString pipelinesFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/joinwatch/pipelines";
}

SetupController::SetupController(Secrets &secrets, QObject *parent)
    : QObject(parent)
    , m_secrets(secrets)
{
    // The jobs wait for servers, so the number of cores is no measure.
    constexpr int mostJobs = 8;
    m_pool.setMaxThreadCount(mostJobs);
}

SetupController::~SetupController()
{
    m_quit.request_stop();
    m_pool.waitForDone();
}

template <typename Work, typename OnResult>
void SetupController::runInBackground(QObject *receiver, const Work &work, const OnResult &onResult)
{
    // An answer can still be on its way when this controller has gone and its receiver has not.
    const QPointer<SetupController> self(this);
    const auto onDone = [self, onResult](const auto &result) {
        if (self) {
            onResult(result);
        }
    };
    const auto onError = [self](const QString &message) {
        if (self) {
            emit self->failed(message);
        }
    };
    inBackground(m_pool, receiver, work, onDone, onError);
}

void SetupController::newPipeline(QWidget *window)
{
    openDialog({}, window, SetupStep::Connect);
}

void SetupController::editPipeline(const QString &path, QWidget *window, SetupStep step, Milliseconds clockOffset)
{
    runInBackground(
        window, [path, clockOffset] { return readDraft(path, clockOffset); },
        [this, window, step](const SetupDraft &draft) { openDialog(draft, window, step); });
}

void SetupController::allowPlainText(const QString &path)
{
    const auto edit = [path] {
        allowPlainTextIn(path);
        return path;
    };
    runInBackground(this, edit, [this](const QString &edited) { emit saved(edited); });
}

void SetupController::openDialog(SetupDraft draft, QWidget *window, SetupStep step)
{
    draft.hasKeychain = keychain::mayExist();
    draft.secrets.keepInKeychain = draft.hasKeychain;
    draft.defaultFolder = pipelinesFolder();
    auto *dialog = new SetupDialog(std::move(draft), window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    serve(dialog);
    connect(dialog, &SetupDialog::saved, this, [this, dialog](const QString &path) {
        const auto keepSecrets = [this, path, inKeychain = dialog->draft().secrets.keepInKeychain](const auto &typed) {
            for (const auto &[account, secret] : typed) {
                keepSecret(account, secret, inKeychain);
            }
            emit saved(path);
        };
        runInBackground(this, [saved = dialog->draft()] { return typedSecretsOf(saved); }, keepSecrets);
    });
    dialog->goTo(step);
    dialog->open();
}

/// Runs a dialog's jobs. Each is stopped when it is requested again, when the dialog closes, and on quitting.
void SetupController::serve(SetupDialog *dialog)
{
    const auto running = std::make_shared<std::map<SetupJob, std::stop_source>>();
    connect(dialog, &SetupDialog::requested, this, [this, dialog, running](const SetupRequest &request) {
        const std::stop_source stop;
        std::exchange((*running)[request.job], stop).request_stop();
        const auto work = [this, request, stop] {
            const std::stop_callback onQuit(m_quit.get_token(), [job = stop]() mutable { job.request_stop(); });
            return runSetupJob(request, m_secrets, stop.get_token());
        };
        runInBackground(dialog, work, [this, dialog](const SetupAnswer &answer) {
            for (const auto &[account, secret] : answer.acceptedSecrets) {
                m_accepted[account] = secret;
            }
            dialog->answer(answer);
        });
    });
    connect(dialog, &QObject::destroyed, this, [running] {
        for (auto &[job, stop] : *running) {
            stop.request_stop();
        }
    });
}

void SetupController::askMysqlPassword(const MysqlSettings &mysql, QWidget *window)
{
    runInBackground(
        window, [mysql] { return resolveAccount(mysql); },
        [this, window](const QString &account) { openPrompt(account, PasswordPrompt::Kind::Password, window); });
}

void SetupController::askSearchPassword(const SearchSettings &search, QWidget *window)
{
    const bool isAlibaba = search.kind == SearchKind::Alibaba;
    openPrompt(accountOf(search), isAlibaba ? PasswordPrompt::Kind::AccessKey : PasswordPrompt::Kind::Password, window);
}

void SetupController::openPrompt(const QString &account, PasswordPrompt::Kind kind, QWidget *window)
{
    if (window->findChild<PasswordPrompt *>(account) != nullptr) {
        return;
    }
    auto *prompt = new PasswordPrompt(account, kind, keychain::mayExist(), window);
    prompt->setObjectName(account);
    prompt->setAttribute(Qt::WA_DeleteOnClose);
    connect(prompt, &PasswordPrompt::entered, this, [this, account](const QString &secret, bool inKeychain) {
        keepSecret(account, secret, inKeychain);
        emit passwordEntered();
    });
    prompt->open();
}

void SetupController::keepSecret(const QString &account, const QString &secret, bool inKeychain)
{
    m_secrets.remember(account, secret);
    m_forKeychain.erase(account);
    if (!inKeychain) {
        return;
    }
    m_forKeychain[account] = secret;
    if (const auto accepted = m_accepted.find(account); accepted != m_accepted.end() && accepted->second == secret) {
        storeInKeychain(account);
    }
}

void SetupController::noteMysqlLogin(const MysqlSettings &mysql)
{
    if (!m_forKeychain.empty()) {
        runInBackground(
            this, [mysql] { return resolveAccount(mysql); },
            [this](const QString &account) { storeInKeychain(account); });
    }
}

void SetupController::noteSearchLogin(const SearchSettings &search)
{
    storeInKeychain(accountOf(search));
}

void SetupController::storeInKeychain(const QString &account)
{
    const auto typed = m_forKeychain.extract(account);
    if (typed.empty()) {
        return;
    }
    const auto write = [this, account, secret = typed.mapped()] {
        std::future<std::optional<QString>> refusal = keychain::write(account, secret);
        while (refusal.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
            if (m_quit.stop_requested()) {
                return std::optional<QString>();
            }
        }
        return refusal.get();
    };
    runInBackground(this, write, [this](const std::optional<QString> &refusal) {
        if (refusal) {
            emit failed(
                tr("The keychain did not take the password, so JoinWatch will ask for it next time: %1").arg(*refusal));
        }
    });
}

} // namespace joinwatch
