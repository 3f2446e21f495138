#pragma once

#include "app/search/search_source.h"

#include <QTest>

namespace joinwatch::test {

/// A started search source, and all that it has reported. For the suites that link the back end.
class SearchRun
{
public:
    static constexpr int patience = 60'000;

    /// With a login, MySQL counts as being watched, so that the probe runs.
    explicit SearchRun(const Pipeline &pipeline, const QString &secret = {}, const std::optional<Login> &login = {})
        : source(std::make_unique<SearchSource>(
              pipeline, Watch(), clock, [secret](const std::stop_token &) { return secret; },
              [login] { return Connection(login.value()); }))
    {
        QObject::connect(source.get(), &Source::updated, [this](const Update &update) { take(update); });
        QObject::connect(source.get(), &Source::finished, [this] { isFinished = true; });
        if (login) {
            source->observe({.mysql = MysqlHealth{.state = ConnectionState::Live, .method = Method::Binlog}});
        }
        source->start();
    }
    Q_DISABLE_COPY_MOVE(SearchRun)

    [[nodiscard]] bool waitForRounds(int count)
    {
        const int wanted = rounds + count;
        return QTest::qWaitFor([&] { return rounds >= wanted; }, patience);
    }

    [[nodiscard]] bool waitFor(ConnectionState link)
    {
        return QTest::qWaitFor([&] { return health.state == link; }, patience);
    }

    [[nodiscard]] bool finish()
    {
        source->finish();
        return QTest::qWaitFor([this] { return isFinished; }, patience);
    }

    ServerClock clock;
    std::unique_ptr<SearchSource> source;

    int rounds = 0;
    bool isFinished = false;
    SearchHealth health;
    qint64 delivered = 0;
    qint64 noOps = 0;
    std::vector<DeliverySample> deliveries;
    std::vector<DelaySample> delays;
    std::vector<ThrottleSample> throttles;
    std::vector<JoinReading> readings;
    QStringList indexEvents;
    std::vector<Event> events;

private:
    void take(const Update &update)
    {
        ++rounds;
        health = update.search.value();
        for (const DeliverySample &delivery : update.deliveries) {
            deliveries.push_back(delivery);
            delivered += delivery.delivered;
            noOps += delivery.noOps;
        }
        delays.insert(delays.end(), update.delays.begin(), update.delays.end());
        throttles.insert(throttles.end(), update.throttles.begin(), update.throttles.end());
        readings.insert(readings.end(), update.readings.begin(), update.readings.end());
        for (const Event &event : update.events) {
            events.push_back(event);
            if (event.kind == EventKind::Index) {
                indexEvents.append(describe(event.cause));
            }
        }
    }
};

/// Items joined to sellers, searched in an index of the OpenSearch at `url`.
inline Pipeline searchPipeline(const QString &url, const QString &index = "items")
{
    Pipeline pipeline;
    pipeline.roles = {{.table = "items"}, {.table = "sellers", .parent = 0, .foreignKey = {"seller_id"}}};
    pipeline.search = SearchSettings{.url = url, .index = index};
    return pipeline;
}

} // namespace joinwatch::test
