#include "app/main/plan_controller.h"

#include "app/files.h"
#include "app/login/resolve_login.h"
#include "app/main/in_background.h"
#include "app/plan/pricing.h"
#include "app/plan/script.h"
#include "models/core/text.h"
#include "models/plan/plan_report.h"
#include "ui/plan/plan_dialog.h"
#include "ui/window/main_window.h"

namespace joinwatch {
namespace {

/// One pricing. Its answers go to this object, so destroying it both stops the work and drops them.
class PricingRun : public QObject
{
public:
    ~PricingRun() override { m_stop.request_stop(); }
    std::stop_token stopToken() const { return m_stop.get_token(); }

private:
    std::stop_source m_stop;
};

/// Does what a PlanDialog asks for, and goes with it.
class PlanController : public QObject
{
public:
    PlanController(PlanDialog &dialog, const MainWindow &window, std::shared_ptr<Secrets> secrets)
        : QObject(&dialog)
        , m_dialog(dialog)
        , m_window(window)
        , m_secrets(std::move(secrets))
    {
        connect(&dialog, &PlanDialog::priceRequested, this, &PlanController::price);
        connect(&dialog, &PlanDialog::cancelRequested, this, [this] { m_run.reset(); });
        connect(&dialog, &PlanDialog::scriptFileChosen, this, &PlanController::saveScript);
    }

private:
    void price(const QString &text)
    {
        m_run = std::make_unique<PricingRun>();
        const auto report = [this, run = QPointer(m_run.get())](PricingProgress progress) {
            QMetaObject::invokeMethod(QCoreApplication::instance(), [this, run, progress] {
                if (run) {
                    m_dialog.showProgress(progress.share, progress.rows);
                }
            });
        };
        const auto work = [text, report, pipeline = m_window.observation().pipeline, secrets = m_secrets,
                           stop = m_run->stopToken()] {
            const VettedStatement statement(text);
            return std::make_shared<const Price>(
                priceStatement(resolveLogin(pipeline.mysql, *secrets), pipeline, statement, stop, report));
        };
        inBackground(*QThreadPool::globalInstance(), m_run.get(), work,
                     std::bind_front(&PlanController::showPlanFor, this),
                     std::bind_front(&PlanDialog::showFailure, &m_dialog));
    }

    /// The plan is for the present, whatever range the window shows.
    void showPlanFor(const std::shared_ptr<const Price> &price)
    {
        const auto sceneOf = [this](TimeRange range) {
            return Scene(m_window.observation(), range, m_window.now(), m_window.zone(), Masking::Shown);
        };
        const Time end = liveExtent(m_window.observation(), m_window.now()).to;
        m_plan = planChange(price, sceneOf({end - std::chrono::minutes(1), end}).analysis);
        m_dialog.showPlan(m_plan, sceneOf(rangeToPlot(m_plan)));
    }

    void saveScript(const QString &path)
    {
        const auto write = [path, plan = m_plan] {
            replaceFile(path, scriptOf(plan), Readers::OwnerOnly);
            return Text::tr("Saved %1. It is no longer one transaction: each chunk commits.").arg(path);
        };
        inBackground(
            *QThreadPool::globalInstance(), this, write,
            [this](const QString &message) { m_dialog.showScriptState(message, Tone::Good); },
            [this](const QString &message) { m_dialog.showScriptState(message, Tone::Critical); });
    }

    PlanDialog &m_dialog;
    const MainWindow &m_window;
    std::shared_ptr<Secrets> m_secrets;
    std::unique_ptr<PricingRun> m_run;
    ChangePlan m_plan;
};

} // namespace

void openPlan(MainWindow &window, const std::shared_ptr<Secrets> &secrets)
{
    auto *dialog = new PlanDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    new PlanController(*dialog, window, secrets);
    dialog->show();
}

} // namespace joinwatch
