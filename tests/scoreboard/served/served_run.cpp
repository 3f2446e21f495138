#include "tests/scoreboard/served/served_run.h"

#include "app/login/secrets.h"
#include "app/monitor/monitor.h"
#include "models/pipeline/pipeline_file.h"
#include "models/timeline/observation.h"
#include "tests/scoreboard/judge/readings_text.h"
#include "tests/scoreboard/served/served_shop.h"

#include <QEventLoop>
#include <QTimer>

#include <future>
#include <list>
#include <thread>

namespace joinwatch::scoreboard {
namespace {

class ServedWatch
{
public:
    ServedWatch(const QString &pipeline, const Watch &watch)
        : m_observation(parsePipeline(pipeline.toUtf8(), {.fileName = "market.toml"}))
        , m_monitor(m_observation.pipeline, watch, m_secrets)
    {
        const MysqlSettings &mysql = m_observation.pipeline.mysql;
        m_secrets.remember(accountOf(Login{.host = mysql.host, .port = *mysql.port, .user = mysql.user}),
                           lab::MysqlServer::monitorPassword);
        QObject::connect(&m_monitor, &Source::updated, &m_monitor, [this](const Update &update) { take(update); });
        QObject::connect(&m_monitor, &Source::finished, &m_monitor, [this] { m_isFinished = true; });
        m_monitor.start();
    }

    bool isFinished() const { return m_isFinished; }

    Answer answer(PreciseTime origin, Seconds shown) const
    {
        Answer answer = answerOf(m_observation, origin, m_observation.serverNow(localNow()), shown);
        answer.remarks = m_readings + u' ' + answer.remarks + troubleWithSearch();
        return answer;
    }

private:
    QString troubleWithSearch() const
    {
        const SearchHealth health = m_observation.search.value_or(SearchHealth());
        QString text = health.problem.isEmpty() ? QString() : " Search: " + health.problem;
        for (const JoinCoverage &join : health.joins) {
            if (!join.notMeasured.isEmpty()) {
                text += " Not measured: " + describe(join.notMeasured);
            }
        }
        return text;
    }

    void take(const Update &update)
    {
        m_observation.apply(update);
        if (!update.readings.empty()) {
            m_readings = textOf(update.readings);
        }
    }

    Secrets m_secrets;
    Observation m_observation;
    Monitor m_monitor;
    QString m_readings;
    bool m_isFinished = false;
};

/// Opens the window and starts the check of one scenario when their time comes, and notes what they say.
class Dba
{
public:
    explicit Dba(ServedShop &shop)
        : m_scenario(shop.world().scenario())
        , m_pipeline(shop.pipeline())
    {}

    void lookAt(int second, PreciseTime origin)
    {
        if (m_window) {
            answers.push_back(m_window->answer(origin, std::chrono::minutes(15)));
            answers.back().second = second;
        } else if (second >= m_scenario.opened) {
            m_window.emplace(m_pipeline, Watch());
        }
        if (m_check && m_check->isFinished()) {
            checkAnswer = m_check->answer(origin, std::chrono::hours(1));
            checkAnswer->second = second;
            m_check.reset();
        } else if (!m_check && !checkAnswer && second >= m_scenario.checked) {
            m_check.emplace(m_pipeline, Watch{.liveFor = Seconds(5)});
        }
    }

    void leave()
    {
        m_window.reset();
        m_check.reset();
    }

    std::vector<Answer> answers;
    std::optional<Answer> checkAnswer;

private:
    Scenario m_scenario;
    QString m_pipeline;
    std::optional<ServedWatch> m_window;
    std::optional<ServedWatch> m_check;
};

/// Returns the worst lag.
double actOut(std::list<ServedShop> &shops, const lab::OpenSearchServer &search, PreciseTime origin, int seconds)
{
    FractionalSeconds worstLag{};
    for (int step = 1; step <= seconds * World::stepsPerSecond; ++step) {
        const PreciseTime due = origin + step * Milliseconds(1000 / World::stepsPerSecond);
        std::this_thread::sleep_until(due);
        QByteArray writes;
        for (ServedShop &shop : shops) {
            writes += shop.step();
        }
        writeInBulk(search, writes);
        worstLag = std::max<FractionalSeconds>(worstLag, localNow() - due);
    }
    return worstLag.count();
}

void runEventsUntil(PreciseTime time)
{
    QEventLoop loop;
    QTimer::singleShot(std::max(time - localNow(), Milliseconds()), Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

} // namespace

ServedRun serve(const std::vector<Scenario> &scenarios, const lab::MysqlServer &mysql,
                const lab::OpenSearchServer &search)
{
    std::list<ServedShop> shops;
    std::list<Dba> dbas;
    for (const Scenario &scenario : scenarios) {
        dbas.emplace_back(shops.emplace_back(scenario, mysql, search));
    }

    const int seconds = scenarios.front().closed;
    const PreciseTime origin = localNow();
    std::future<double> acting = std::async(std::launch::async, [&] { return actOut(shops, search, origin, seconds); });
    for (int second = 1; second <= seconds; ++second) {
        runEventsUntil(origin + Seconds(second));
        for (Dba &dba : dbas) {
            dba.lookAt(second, origin);
        }
    }
    std::ranges::for_each(dbas, &Dba::leave);

    ServedRun run{.worstLag = acting.get()};
    auto dba = dbas.begin();
    for (ServedShop &shop : shops) {
        run.departures += shop.departures();
        run.outcomes.push_back(judge(shop.world(), dba->answers, dba->checkAnswer));
        ++dba;
    }
    return run;
}

} // namespace joinwatch::scoreboard
