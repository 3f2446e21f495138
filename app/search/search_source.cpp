#include "app/search/search_source.h"

#include "app/search/freshness_watch.h"
#include "models/causes/search_cause.h"

#include <condition_variable>
#include <thread>

namespace joinwatch {

class SearchSource::Worker
{
public:
    Worker(SearchSource &source, Pipeline pipeline, Watch watch, const ServerClock &clock, SecretProvider secret,
           std::function<Connection()> openMysql)
        : m_source(source)
        , m_pipeline(std::move(pipeline))
        , m_watch(std::move(watch))
        , m_clock(clock)
        , m_secret(std::move(secret))
        , m_openMysql(std::move(openMysql))
    {}

    /// What other threads have asked for since the last round began.
    struct Inbox
    {
        std::vector<Update> fromMysql;
        std::optional<PreciseTime> finishedAt;
        bool hasNewSecret = false;
    };

    void start() { m_thread = std::jthread(std::bind_front(&Worker::run, this)); }
    /// Ends the round under way at once, as the last.
    void stop() { m_thread.request_stop(); }
    PreciseTime now() const { return m_clock.now(); }

    void post(const std::function<void(Inbox &)> &change)
    {
        const std::scoped_lock lock(m_mutex);
        change(m_inbox);
        m_wake.notify_one();
    }

private:
    void run(const std::stop_token &stop);
    void poll(SearchBackend &backend, std::optional<PreciseTime> finishedAt, const std::stop_token &stop);
    void noteFailure(const SearchError &error);
    Inbox takeInbox();
    bool isFinishing();
    void rest(const std::stop_token &stop);

    SearchSource &m_source;
    const Pipeline m_pipeline;
    const Watch m_watch;
    const ServerClock &m_clock;
    const SecretProvider m_secret;
    const std::function<Connection()> m_openMysql;

    SearchReport m_report;
    Backoff m_backoff;
    Milliseconds m_rest{};
    PreciseTime m_lossReportedAt;

    std::mutex m_mutex;
    std::condition_variable_any m_wake;
    Inbox m_inbox;
    std::jthread m_thread;
};

void SearchSource::Worker::run(const std::stop_token &stop)
{
    interruptMysqlOn(stop);
    const std::unique_ptr<SearchBackend> backend = makeSearchBackend(m_pipeline, m_watch, m_clock, m_secret, stop);
    FreshnessWatch freshness(m_pipeline, m_watch, m_clock, *backend, m_openMysql, stop);
    const auto catchUp = [&] {
        const Inbox inbox = takeInbox();
        for (const Update &update : inbox.fromMysql) {
            freshness.observe(update);
            for (const Coverage &coverage : update.coverage) {
                backend->coverHistory(coverage.range.from);
            }
        }
        return inbox.finishedAt;
    };

    for (bool isOver = false; !isOver; rest(stop)) {
        const std::optional<PreciseTime> finishedAt = catchUp();
        poll(*backend, finishedAt, stop);
        if (std::ranges::count(m_report.update.events, EventKind::Index, &Event::kind) > 0) {
            freshness.forget();
        }
        catchUp();
        freshness.round(finishedAt.has_value(), m_report);

        // A server that has only just failed is not asked again for the sake of a last round.
        isOver =
            finishedAt || stop.stop_requested() || (isFinishing() && m_report.health.state == ConnectionState::Failed);
        m_report.update.search = m_report.health;
        QMetaObject::invokeMethod(&m_source, [&source = m_source, update = std::exchange(m_report.update, {}), isOver] {
            emit source.updated(update);
            if (isOver) {
                emit source.finished();
            }
        });
    }
}

void SearchSource::Worker::poll(SearchBackend &backend, std::optional<PreciseTime> finishedAt,
                                const std::stop_token &stop)
{
    try {
        backend.poll(m_report, finishedAt);
    } catch (const std::exception &exception) {
        noteFailure(stop.stop_requested()
                        ? SearchError(tr("The search side did not answer in time for the last reading."))
                        : asSearchError(exception));
        return;
    }
    // The first one ends any outage that an earlier run left in the recording.
    SearchHealth &health = m_report.health;
    if (health.state != ConnectionState::Live) {
        const SearchCause cause = health.state == ConnectionState::Failed ? SearchCause::Back : SearchCause::Connected;
        m_report.update.events.push_back({secondOf(now()), EventKind::SearchReached, {cause}});
    }
    health.state = ConnectionState::Live;
    health.loginRefused = false;
    m_backoff.reset();
    m_rest = backend.budget().period - Seconds(1);
}

void SearchSource::Worker::noteFailure(const SearchError &error)
{
    if (m_report.health.state != ConnectionState::Failed || now() - m_lossReportedAt >= statesRepeatedAfter) {
        m_lossReportedAt = now();
        m_report.update.events.push_back({secondOf(now()), EventKind::SearchLost, error.message()});
    }
    m_report.health.state = ConnectionState::Failed;
    m_report.health.loginRefused = error.kind == SearchError::Kind::LoginRefused;
    m_report.setProblem(error);
    m_rest = m_backoff.after(error);
}

SearchSource::Worker::Inbox SearchSource::Worker::takeInbox()
{
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_inbox, {.finishedAt = m_inbox.finishedAt});
}

bool SearchSource::Worker::isFinishing()
{
    const std::scoped_lock lock(m_mutex);
    return m_inbox.finishedAt.has_value();
}

void SearchSource::Worker::rest(const std::stop_token &stop)
{
    // Until just past a whole second, so that what a poll finds belongs to the seconds that have ended.
    constexpr Milliseconds margin{5};
    const PreciseTime from = now();
    std::unique_lock lock(m_mutex);
    m_wake.wait_for(lock, stop, secondOf(from + m_rest) + Seconds(1) + margin - from,
                    [this] { return m_inbox.finishedAt || (m_inbox.hasNewSecret && m_report.health.loginRefused); });
}

SearchSource::SearchSource(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock,
                           SecretProvider secret, std::function<Connection()> openMysql, QObject *parent)
    : Source(parent)
    , m_worker(std::make_unique<Worker>(*this, pipeline, watch, clock, std::move(secret), std::move(openMysql)))
{
    m_finishDeadline.setSingleShot(true);
    connect(&m_finishDeadline, &QTimer::timeout, this, [this] { m_worker->stop(); });
}

SearchSource::~SearchSource() = default;

void SearchSource::start()
{
    m_worker->start();
}

void SearchSource::finish()
{
    if (!m_finishDeadline.isActive()) {
        m_finishDeadline.start(finishTimeout);
    }
    m_worker->post([this](Worker::Inbox &inbox) { inbox.finishedAt = inbox.finishedAt.value_or(m_worker->now()); });
}

void SearchSource::retryLogin()
{
    m_worker->post([](Worker::Inbox &inbox) { inbox.hasNewSecret = true; });
}

void SearchSource::observe(const Update &update)
{
    m_worker->post([&update](Worker::Inbox &inbox) {
        inbox.fromMysql.push_back({.coverage = update.coverage,
                                   .events = update.events,
                                   .rowChanges = update.rowChanges,
                                   .mysql = update.mysql});
    });
}

} // namespace joinwatch
