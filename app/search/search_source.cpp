#include "app/search/search_source.h"

#include "app/search/alibaba/alibaba_source.h"
#include "app/search/freshness/prober.h"
#include "app/search/opensearch/opensearch_source.h"

namespace joinwatch {

SearchSource::SearchSource(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock, Seconds interval)
    : m_clock(clock)
    , m_interval(interval)
    , m_prober(std::make_unique<Prober>(pipeline, watch, clock, interval))
{
    m_nextRound.setSingleShot(true);
    m_nextRound.setTimerType(Qt::PreciseTimer);
    connect(&m_nextRound, &QTimer::timeout, this, &SearchSource::beginRound);
    m_finishDeadline.setSingleShot(true);
    connect(&m_finishDeadline, &QTimer::timeout, this, &SearchSource::giveUp);
}

SearchSource::~SearchSource() = default;

void SearchSource::start()
{
    m_nextRound.start(0);
}

void SearchSource::finish()
{
    if (m_finishedAt) {
        return;
    }
    m_finishedAt = m_clock.now();
    m_finishDeadline.start(finishTimeout);
    if (!m_isInRound) {
        m_nextRound.start(0);
    }
}

void SearchSource::retryLogin()
{
    if (m_health.loginRefused && m_nextRound.isActive()) {
        m_nextRound.start(0);
    }
}

void SearchSource::observe(const Update &update)
{
    m_prober->observe(update);
    for (const Coverage &coverage : update.coverage) {
        coverHistory(coverage.range.from);
    }
}

void SearchSource::setProblem(std::optional<SearchError> problem)
{
    m_health.problem = problem ? problem->message() : QString();
    m_problem = std::move(problem);
}

void SearchSource::indexChanged(const QString &description)
{
    m_report.events.push_back({secondOf(m_clock.now()), EventKind::Index, description});
    m_prober->forgetFields();
}

void SearchSource::beginRound()
{
    m_isInRound = true;
    m_isLastRound = m_finishedAt.has_value();
    const OnFailure onFailure = [this](const SearchError &error) {
        pollFailed(error);
    };
    attempt([&] { poll([this] { pollSucceeded(); }, onFailure); }, onFailure);
}

void SearchSource::pollSucceeded()
{
    // The first one ends any outage that an earlier run left in the recording.
    if (m_health.link != Link::Live) {
        const QString text =
            m_health.link == Link::Failed ? tr("The search side is back.") : tr("Connected to search.");
        m_report.events.push_back({secondOf(m_clock.now()), EventKind::SearchReached, text});
    }
    m_health.link = Link::Live;
    m_health.loginRefused = false;
    m_hasLastFigures = m_isLastRound;
    m_backoff.reset();
    m_prober->search(finder(), m_isLastRound, [this] { endRound(m_interval - Seconds(1)); });
}

void SearchSource::pollFailed(const SearchError &error)
{
    // Said again now and then, so that an excerpt of a recording holds it too.
    constexpr std::chrono::hours lossRepeatedAfter{6};
    if (m_health.link != Link::Failed || m_clock.now() - m_lossReportedAt >= lossRepeatedAfter) {
        m_lossReportedAt = m_clock.now();
        m_report.events.push_back({secondOf(m_clock.now()), EventKind::SearchLost, error.message()});
    }
    m_health.link = Link::Failed;
    setProblem(error);
    m_health.loginRefused = error.kind == SearchError::Kind::LoginRefused;
    endRound(m_backoff.after(error));
}

void SearchSource::endRound(Milliseconds rest)
{
    m_isInRound = false;
    m_prober->endRound(m_report, m_health);
    if (m_health.link == Link::Failed) {
        m_health.primaryNotMeasured = m_health.problem;
        m_health.secondaryNotMeasured = m_health.problem;
    } else {
        amendReasons(m_health);
    }

    // A server that has only just failed is not asked again for the sake of a last round.
    const bool isOver = m_isLastRound || (m_finishedAt && m_health.link == Link::Failed);
    if (isOver) {
        m_finishDeadline.stop();
    } else if (m_finishedAt) {
        m_nextRound.start(0);
    } else {
        // Just past a whole second, so that what a poll finds belongs to the seconds that have ended.
        constexpr Milliseconds margin{5};
        const PreciseTime now = m_clock.now();
        m_nextRound.start(secondOf(now + rest) + Seconds(1) + margin - now);
    }

    m_report.search = m_health;
    emit updated(std::exchange(m_report, {}));
    if (isOver) {
        emit finished();
    }
}

void SearchSource::giveUp()
{
    cancel();
    m_nextRound.stop();
    m_isLastRound = true;
    if (m_hasLastFigures) {
        endRound({});
    } else {
        pollFailed(SearchError(tr("The search side did not answer in time for the last reading.")));
    }
}

std::unique_ptr<SearchSource> makeSearchSource(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock,
                                               SecretProvider secret)
{
    if (pipeline.search->kind == SearchKind::Alibaba) {
        return std::make_unique<alibaba::AlibabaSource>(pipeline, watch, clock, std::move(secret));
    }
    return std::make_unique<opensearch::OpenSearchSource>(pipeline, watch, clock, std::move(secret));
}

} // namespace joinwatch
