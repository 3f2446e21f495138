#pragma once

#include "app/search/search_source.h"

#include <QTest>

namespace joinwatch::test {

/// A started search source, and all that it has reported. For the suites that link the back end.
class SearchRun
{
public:
    static constexpr int patience = 60'000;

    explicit SearchRun(const Pipeline &pipeline, const QString &secret = {}, const Watch &watch = {})
        : source(makeSearchSource(pipeline, watch, clock, [secret](const std::stop_token &) { return secret; }))
    {
        QObject::connect(source.get(), &Source::updated, [this](const Update &update) { take(update); });
        QObject::connect(source.get(), &Source::finished, [this] { isFinished = true; });
        source->start();
    }
    Q_DISABLE_COPY_MOVE(SearchRun)

    [[nodiscard]] bool waitForRounds(int count)
    {
        const int wanted = rounds + count;
        return QTest::qWaitFor([&] { return rounds >= wanted; }, patience);
    }

    [[nodiscard]] bool waitFor(Link link)
    {
        return QTest::qWaitFor([&] { return health.link == link; }, patience);
    }

    [[nodiscard]] bool finish()
    {
        source->finish();
        return QTest::qWaitFor([this] { return isFinished; }, patience);
    }

    /// Hands it an update of one column, committed `age` ago.
    void sample(int role, const QString &key, const RowChange::Column &column, Seconds age = {})
    {
        Update update;
        update.rowChanges.push_back({clock.now() - age, role, {key}, {column}});
        source->observe(update);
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
    QStringList indexEvents;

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
        for (const Event &event : update.events) {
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
