#include "app/search/freshness/prober.h"

#include "models/core/text.h"

namespace joinwatch {
namespace {

/// Dynamic mappings gain fields as documents arrive.
constexpr Seconds fieldsLifetime{30};

QString whyProbeIsOff(const Pipeline &pipeline, const Watch &watch)
{
    if (!pipeline.search->probe) {
        return Text::tr("The freshness probe is off. Set probe = true under [search] to turn it on.");
    }
    if (!watch.binlogFiles.isEmpty() || (watch.to && *watch.to < secondOf(localNow()))) {
        return Text::tr("The changes read end in the past, and the index can only be searched as it is now.");
    }
    return {};
}

QString obstacleIn(const MysqlHealth &mysql)
{
    if (mysql.method == Method::Counters) {
        return Text::tr("Freshness is measured on changes from the binlog, which is not being read.");
    }
    if (mysql.link == Link::Failed) {
        return Text::tr("Freshness cannot be measured while MySQL's changes cannot be read.");
    }
    return {};
}

} // namespace

Prober::Prober(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock, Seconds interval)
    : m_clock(clock)
    , m_fields(pipeline.roles)
    , m_trackers{FreshnessTracker(Side::Primary, m_fields, interval),
                 FreshnessTracker(Side::Secondary, m_fields, interval)}
    , m_whyOff(whyProbeIsOff(pipeline, watch))
{}

void Prober::observe(const Update &update)
{
    if (!m_whyOff.isEmpty()) {
        return;
    }
    for (const RowChange &change : update.rowChanges) {
        for (const RowChange::Column &column : change.columns) {
            m_fields.noteColumn(change.role, column.name);
        }
        trackerOf(change.role == 0 ? Side::Primary : Side::Secondary).add(change);
    }
    for (FreshnessTracker &tracker : m_trackers) {
        if (update.lookBack) {
            const PreciseTime liveSince = secondOf(m_localStart + m_clock.offset());
            tracker.holdBefore(update.lookBack->running ? liveSince : PreciseTime());
        }
        for (const Coverage &coverage : update.coverage) {
            if (coverage.quality == Quality::Gap) {
                tracker.forgetBefore(coverage.range.from);
            }
        }
    }
    if (update.mysql) {
        m_mysqlObstacle = obstacleIn(*update.mysql);
    }
}

void Prober::search(DocumentFinder &finder, bool isLastRound, const OnDone &onDone)
{
    const auto now = std::chrono::steady_clock::now();
    const bool hasSamples = std::ranges::any_of(m_trackers, &FreshnessTracker::hasSamples);
    if (!hasSamples || !m_mysqlObstacle.isEmpty() || now < m_restUntil) {
        onDone();
        return;
    }

    m_finder = &finder;
    m_onDone = onDone;
    m_searchesLeft = 2 * (isLastRound ? searchesPerSideAtEnd : searchesPerSide);
    if (m_fieldsReadAt && now - *m_fieldsReadAt < fieldsLifetime) {
        searchNext();
        return;
    }
    const auto onFields = [this, now](const IndexFields &fields) {
        m_fields.setIndexFields(fields);
        m_fieldsReadAt = now;
        searchNext();
    };
    const OnFailure onFailure = [this](const SearchError &error) {
        searchFailed(error);
    };
    attempt([&] { finder.readFields(onFields, onFailure); }, onFailure);
}

void Prober::searchNext()
{
    while (m_searchesLeft > 0) {
        FreshnessTracker &tracker = m_trackers[m_searchesLeft-- % 2];
        const std::optional<Probe> probe = tracker.nextProbe(m_clock.now());
        if (!probe) {
            continue;
        }
        const auto onSighting = [this, &tracker](const Sighting &sighting) {
            tracker.record(sighting, m_clock.now());
            m_backoff.reset();
            searchNext();
        };
        const OnFailure onFailure = [this, &tracker](const SearchError &error) {
            if (error.kind == SearchError::Kind::Rejected) {
                tracker.reject(error.message());
                searchNext();
            } else {
                searchFailed(error);
            }
        };
        attempt([&] { m_finder->find(*probe, onSighting, onFailure); }, onFailure);
        return;
    }
    m_searchFailure.clear();
    std::exchange(m_onDone, {})();
}

void Prober::searchFailed(const SearchError &error)
{
    m_searchFailure = error.message();
    m_restUntil = std::chrono::steady_clock::now() + m_backoff.after(error);
    std::exchange(m_onDone, {})();
}

void Prober::endRound(Update &report, SearchHealth &health)
{
    const auto conclude = [&](Side side) {
        trackerOf(side).endRound(m_clock.now(), report);
        return obstacle().isEmpty() ? trackerOf(side).whyNotMeasured() : obstacle();
    };
    health.primaryNotMeasured = conclude(Side::Primary);
    health.secondaryNotMeasured = conclude(Side::Secondary);
    if (m_fields.roleCount() == 1) {
        health.secondaryNotMeasured = Text::tr("The pipeline has no secondary table.");
    }
}

QString Prober::obstacle() const
{
    if (!m_whyOff.isEmpty()) {
        return m_whyOff;
    }
    return m_mysqlObstacle.isEmpty() ? m_searchFailure : m_mysqlObstacle;
}

} // namespace joinwatch
