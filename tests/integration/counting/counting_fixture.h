#pragma once

#include "app/watch/mysql_source.h"
#include "models/timeline/observation.h"
#include "tests/lab/require.h"
#include "tests/support/next_second.h"

#include <map>

namespace joinwatch::test {

constexpr int countingPatienceMs = 90'000;

/// Items 1-10 belong to seller 1, items 11-13 to seller 2, item 14 to none. Seller 3 has no items.
extern const QString smallShopSql;
/// The [primary] and [[secondary]] sections for it.
extern const QString smallShopTables;

/// `toml` follows the lines that connect, so it may begin with more of [mysql].
Pipeline shopPipeline(const QString &toml);

/// A MysqlSource on the database `shop`, and all that it has reported.
class Counted
{
public:
    Counted(const Pipeline &pipeline, std::unique_ptr<Seat> seat, const Watch &watch);
    Counted(quint16 port, const QString &toml, const Watch &watch, const QString &user = lab::MysqlServer::monitorUser);
    Counted(const lab::MysqlServer &server, const QString &toml, const Watch &watch,
            const QString &user = lab::MysqlServer::monitorUser)
        : Counted(server.port(), toml, watch, user)
    {}

    static Watch lookBack() { return {.liveFor = Seconds(0)}; }
    static Watch live() { return {.lookBack = Seconds(0)}; }
    static Watch files(const QStringList &paths) { return {.binlogFiles = paths}; }

    Counted &waitUntilLive();
    Counted &waitUntilFinished();
    Counted &finish();
    /// Ends the suite if the condition does not come true.
    void waitFor(const std::function<bool()> &condition) const;

    MysqlSource &source() { return *m_source; }
    const Observation &observation() const { return m_observation; }
    const Timeline &timeline() const { return m_observation.timeline; }
    const std::vector<RowChange> &rowChanges() const { return m_rowChanges; }
    const std::optional<Checkpoint> &checkpoint() const { return m_checkpoint; }

    bool hasFinishedCensus() const { return m_hasFinishedCensus; }

    static TimeRange always() { return {Time(), secondOf(localNow()) + Seconds(3600)}; }
    TableCounts counts(const QString &table) const;
    /// "2 inserts, 5 updates, 0 deletes, 13 triggered"
    QString summary(const QString &table) const;
    /// The least trusted second's quality; a gap counts as incomplete.
    Quality quality() const;
    /// Every cause and problem reported, on one line.
    QString notes() const;

private:
    Observation m_observation;
    std::vector<RowChange> m_rowChanges;
    std::optional<Checkpoint> m_checkpoint;
    std::map<Time, Quality> m_qualities;
    QStringList m_causes;
    bool m_isFinished = false;
    bool m_hasFinishedCensus = false;
    std::unique_ptr<MysqlSource> m_source;
};

/// One server of each flavour for a whole suite, started when first asked for.
class LabServers
{
public:
    explicit LabServers(QStringList options = {})
        : m_options(std::move(options))
    {}

    /// With a new database `shop` made by the SQL, and a binlog that starts after it.
    lab::MysqlServer &withShop(lab::Flavour flavour, const QString &sql = smallShopSql);

private:
    QStringList m_options;
    std::map<lab::Flavour, std::unique_ptr<lab::MysqlServer>> m_servers;
};

void forgetBinlog(lab::MysqlServer &server);
/// A table expression with the numbers from 1 to `count`, at most a million, in the column n.
QString numbersSql(int count);

} // namespace joinwatch::test

#define VERIFY_MARKED(counted, expected, cause)                                                                        \
    do {                                                                                                               \
        const Counted &verified = (counted);                                                                           \
        QVERIFY2(verified.quality() == (expected) && verified.notes().contains(cause), qPrintable(verified.notes()));  \
    } while (false)

#define VERIFY_EXACT(counted) VERIFY_MARKED(counted, Quality::Measured, "")
