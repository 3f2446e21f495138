#include "tests/scoreboard/world/syncs.h"

namespace joinwatch::scoreboard {
namespace {

/// As Alibaba Cloud describes DTS: rows enter a copy of the tables at the combined limit, and documents are joined from
/// that copy. Those of a joined table's change queue behind the triggered limit, and yield to the primary table's.
class ThrottledSync : public Sync
{
public:
    ThrottledSync(const Scenario &scenario, const Database &database, SearchIndex &index)
        : Sync(scenario, database, index)
        , m_triggered(database)
    {
        for (int table = Products; table < database.tables(); ++table) {
            m_copy[table].assign(database.keys(Table(table)), 1);
        }
    }

    Queue queue() const override { return queueOf({&m_triggered, 1}); }

private:
    void work(double now, double seconds, double speed) override
    {
        m_copy[Products].resize(database().keys(Products));
        int writes = m_writePace.take(speed * seconds);
        for (int rows = m_rowPace.take(scenario().combinedLimit * seconds); rows > 0 && writes > 0; --rows) {
            const std::optional<qsizetype> place = read(now);
            if (!place) {
                break;
            }
            const Change &change = database().log()[*place];
            m_copy[change.table][change.key] = change.version;
            if (change.table == Products) {
                rewrite(change.key);
                --writes;
            } else {
                m_triggered.push(*place);
            }
        }
        writes = std::min(writes, m_triggeredPace.take(scenario().triggeredLimit * seconds));
        m_triggered.work(writes, [this](int product) { rewrite(product); });
    }

    void rewrite(int product) override
    {
        Document document{};
        if (product < std::ssize(m_copy[Products]) && m_copy[Products][product] != 0) {
            for (int table = Products; table < database().tables(); ++table) {
                document[table] = m_copy[table][database().keyOf(Table(table), product)];
            }
        }
        index().write(product, document);
    }

    std::array<std::vector<Version>, mostTables> m_copy;
    Lane m_triggered;
    Pace m_rowPace;
    Pace m_triggeredPace;
    Pace m_writePace;
};

/// Each changed row belongs to one lane, and the lanes share the speed evenly whether they have work or not.
class PartitionedSync : public Sync
{
public:
    PartitionedSync(const Scenario &scenario, const Database &database, SearchIndex &index)
        : Sync(scenario, database, index)
        , m_lanes(scenario.partitions, Lane(database))
    {}

    Queue queue() const override { return queueOf(m_lanes); }

private:
    void work(double now, double seconds, double speed) override
    {
        while (const std::optional<qsizetype> place = read(now)) {
            m_lanes[database().log()[*place].key % m_lanes.size()].push(*place);
        }
        const int writes = m_pace.take(speed * seconds / scenario().partitions);
        for (Lane &lane : m_lanes) {
            lane.work(writes, [this](int product) { rewrite(product); });
        }
    }

    std::vector<Lane> m_lanes;
    Pace m_pace;
};

/// As Canal's adapter: one lane in log order, which sends updates. Later values show early, and then come as no-ops.
class RereadingSync : public PartitionedSync
{
public:
    using PartitionedSync::PartitionedSync;

private:
    void rewrite(int product) override { index().update(product, database().documentOf(product)); }
};

/// Marks documents as changed, and writes each once however often it was marked. As Flink does, it takes changes in
/// each second and skips those that touch no synced column. As Logstash does, it can poll instead: it then takes in
/// every changed row, but only on its schedule, and only once the last poll's documents are written.
class MergingSync : public Sync
{
public:
    using Sync::Sync;

    Queue queue() const override
    {
        Queue queue = queueOf({});
        queue.fewestDocuments += std::ssize(m_marks);
        if (!m_marks.empty()) {
            queue.oldest = m_marks.front().place;
        }
        queue.mostDocuments = std::max(queue.fewestDocuments, database().askedFrom(queue.oldest));
        return queue;
    }

private:
    struct Mark
    {
        int product;
        qsizetype place;
    };

    void work(double now, double seconds, double speed) override
    {
        const bool polls = scenario().pollPeriod > 0;
        if (now >= m_nextIntake && (!polls || m_marks.empty())) {
            const double period = std::max(1, scenario().pollPeriod);
            m_nextIntake = period * (std::floor(now / period) + 1);
            takeIn(now, polls);
        }
        for (int writes = m_pace.take(speed * seconds); writes > 0 && !m_marks.empty(); --writes) {
            rewrite(m_marks.front().product);
            m_isMarked[m_marks.front().product] = false;
            m_marks.pop_front();
        }
    }

    void takeIn(double now, bool takesUnsynced)
    {
        m_isMarked.resize(database().keys(Products));
        while (const std::optional<qsizetype> place = read(now)) {
            const Change &change = database().log()[*place];
            if (change.kind == Change::UnsyncedUpdate && !takesUnsynced) {
                continue;
            }
            for (const int product : database().productsOf(change)) {
                if (!m_isMarked[product]) {
                    m_isMarked[product] = true;
                    m_marks.push_back({product, *place});
                }
            }
        }
    }

    std::deque<Mark> m_marks;
    std::vector<bool> m_isMarked;
    double m_nextIntake = 0;
    Pace m_pace;
};

} // namespace

Sync::Sync(const Scenario &scenario, const Database &database, SearchIndex &index)
    : m_scenario(scenario)
    , m_database(database)
    , m_index(index)
    , m_repeats(database)
{}

void Sync::run(double now, double seconds, double speed)
{
    if (!isRepeating()) {
        work(now, seconds, speed);
        return;
    }
    if (m_scenario.sync == SyncKind::Throttled) {
        speed = std::min(speed, m_scenario.combinedLimit);
    }
    m_repeats.work(m_repeatPace.take(speed * seconds), [this](int product) { rewrite(product); });
}

void Sync::repeatFrom(double time)
{
    const qsizetype end = queue().oldest;
    for (qsizetype place = m_database.placeAt(time); place < end; ++place) {
        m_repeats.push(place);
    }
}

std::optional<qsizetype> Sync::read(double now)
{
    const std::vector<Change> &log = m_database.log();
    while (m_unread < std::ssize(log) && log[m_unread].committed + m_scenario.latency <= now) {
        const qsizetype place = m_unread++;
        if (!log[place].isLost) {
            return place;
        }
    }
    return std::nullopt;
}

Queue Sync::queueOf(std::span<const Lane> lanes) const
{
    qint64 documents = m_database.askedFrom(m_unread);
    qsizetype oldest = m_unread;
    for (const Lane &lane : lanes) {
        documents += lane.documents();
        oldest = std::min(oldest, lane.oldest().value_or(oldest));
    }
    return {documents, documents, oldest};
}

std::unique_ptr<Sync> makeSync(const Scenario &scenario, const Database &database, SearchIndex &index)
{
    switch (scenario.sync) {
    case SyncKind::Throttled:
        return std::make_unique<ThrottledSync>(scenario, database, index);
    case SyncKind::Rereading:
        return std::make_unique<RereadingSync>(scenario, database, index);
    case SyncKind::Partitioned:
        return std::make_unique<PartitionedSync>(scenario, database, index);
    case SyncKind::Merging:
    case SyncKind::Polling:
        break;
    }
    return std::make_unique<MergingSync>(scenario, database, index);
}

} // namespace joinwatch::scoreboard
