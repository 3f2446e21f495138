#pragma once

#include "app/login/secrets.h"
#include "app/monitor/monitor.h"
#include "models/analysis/analysis.h"
#include "models/pipeline/pipeline_file.h"
#include "tests/lab/mysql_server.h"
#include "tests/lab/shop.h"

#include <QTest>

namespace joinwatch::test {

/// Long enough for a machine that is busy with other things. A wait ends as soon as its condition holds.
constexpr int labPatienceMs = 60'000;

/// Counts as text, so that one comparison covers them all and a failure shows both sides.
inline QString countsText(const lab::Tally &tally)
{
    const auto textOf = [](const lab::TableTally &table) {
        return QString("+%1 ~%2 -%3 triggered %4")
            .arg(table.inserts)
            .arg(table.updates)
            .arg(table.deletes)
            .arg(table.triggered);
    };
    return QString("items %1, sellers %2, brands %3")
        .arg(textOf(tally.items), textOf(tally.sellers), textOf(tally.brands));
}

/// The whole back end, watching a lab server from within the test, as it does for the window.
class LabWatch
{
public:
    explicit LabWatch(const QString &pipeline, const Watch &watch = {.lookBack = Seconds(0)},
                      const QString &password = lab::MysqlServer::monitorPassword)
        : m_observation(parsePipeline(pipeline.toUtf8(), {.fileName = "lab.toml"}))
        , m_monitor(m_observation.pipeline, watch, m_secrets)
    {
        typePassword(password);
        QObject::connect(&m_monitor, &Source::updated, &m_monitor,
                         [this](const Update &update) { m_observation.apply(update); });
        m_monitor.start();
    }

    void typePassword(const QString &password)
    {
        const MysqlSettings &mysql = m_observation.pipeline.mysql;
        m_secrets.remember(accountOf(Login{.host = mysql.host, .port = *mysql.port, .user = mysql.user}), password);
    }

    const Observation &observation() const { return m_observation; }
    const Timeline &timeline() const { return m_observation.timeline; }
    Time now() const { return secondOf(m_observation.serverNow(localNow())); }

    /// Of all that has been seen, up to now.
    Analysis analysis() const
    {
        const Time from = timeline().extent().isEmpty() ? now() - Seconds(60) : timeline().extent().from;
        return analyse(m_observation, {from, now() + Seconds(1)}, m_observation.serverNow(localNow()));
    }

    /// What JoinWatch has counted in the shop's tables.
    lab::Tally counted() const
    {
        const auto tallyOf = [this](int table) {
            const TableCounts counts = timeline().counts(table, timeline().extent());
            return lab::TableTally{counts.inserts, counts.updates, counts.deletes, counts.triggered};
        };
        return {.items = tallyOf(0), .sellers = tallyOf(1), .brands = tallyOf(2)};
    }

    /// Waits until the present second is over and has been reported.
    [[nodiscard]] bool catchesUp() const
    {
        const Time present = now();
        return QTest::qWaitFor([&] { return std::min(now(), timeline().extent().to) > present; }, labPatienceMs);
    }

    [[nodiscard]] bool finishesCensus(int patienceMs = labPatienceMs) const
    {
        const auto isFinished = [](const std::optional<Census> &census) {
            return census && census->finished;
        };
        const std::vector<std::optional<Census>> &byRole = m_observation.censuses;
        return QTest::qWaitFor([&] { return std::all_of(byRole.begin() + 1, byRole.end(), isFinished); }, patienceMs);
    }

private:
    Secrets m_secrets;
    Observation m_observation;
    Monitor m_monitor;
};

} // namespace joinwatch::test
