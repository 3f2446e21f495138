#include "tests/integration/counting/counting_fixture.h"

#include "models/pipeline/pipeline_file.h"
#include "tests/support/lab_login.h"

namespace joinwatch::test {

const QString smallShopSql = R"(
    CREATE TABLE sellers (id INT PRIMARY KEY, name VARCHAR(40), visits INT NOT NULL DEFAULT 0);
    CREATE TABLE items (id INT PRIMARY KEY, price INT NOT NULL DEFAULT 0, seller_id INT, KEY (seller_id));
    INSERT INTO sellers (id, name) VALUES (1, 'north'), (2, 'south'), (3, 'idle');
    INSERT INTO items (id, seller_id) VALUES (1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (6, 1), (7, 1), (8, 1), (9, 1),
        (10, 1), (11, 2), (12, 2), (13, 2), (14, NULL);
)";

const QString smallShopTables = R"(
[primary]
table = "items"
[[secondary]]
table = "sellers"
foreign_key = "seller_id"
)";

Pipeline shopPipeline(const QString &toml)
{
    const QString connecting = "[mysql]\nhost = \"127.0.0.1\"\nuser = \"monitor\"\ndatabase = \"shop\"\n";
    const QString census = toml.contains("census") ? "" : "census = false\n";
    return parsePipeline((connecting + census + toml).toUtf8(), {.fileName = "shop.toml"});
}

namespace {

std::unique_ptr<Seat> seatAlone(quint16 port, const QString &toml, const Watch &watch, const QString &user)
{
    Login login = labLogin(port);
    login.user = user;
    return Seat::atNewWatch(shopPipeline(toml), [login] { return login; }, watch);
}

} // namespace

Counted::Counted(quint16 port, const QString &toml, const Watch &watch, const QString &user)
    : Counted(shopPipeline(toml), seatAlone(port, toml, watch, user), watch)
{}

Counted::Counted(const Pipeline &pipeline, std::unique_ptr<Seat> seat, const Watch &watch)
    : m_observation(pipeline)
    , m_source(std::make_unique<MysqlSource>(std::move(seat), watch))
{
    QObject::connect(m_source.get(), &Source::finished, m_source.get(), [this] { m_isFinished = true; });
    QObject::connect(m_source.get(), &Source::updated, m_source.get(), [this](const Update &update) {
        m_observation.apply(update);
        std::ranges::copy(update.rowChanges, std::back_inserter(m_rowChanges));
        m_hasFinishedCensus |= std::ranges::any_of(update.censuses, &Census::finished);
        m_checkpoint = update.checkpoint ? update.checkpoint : m_checkpoint;
        for (const Coverage &coverage : update.coverage) {
            m_causes.append(describe(coverage.cause));
            for (Time second = coverage.range.from; second < coverage.range.to; second += Seconds(1)) {
                m_qualities[second] = std::max(m_qualities[second], coverage.quality);
            }
        }
    });
    m_source->start();
}

void Counted::waitFor(const std::function<bool()> &condition) const
{
    if (!QTest::qWaitFor(condition, countingPatienceMs)) {
        qFatal("Waited in vain. %s", qPrintable(notes()));
    }
}

Counted &Counted::waitUntilLive()
{
    waitFor([this] { return m_observation.mysql.state == ConnectionState::Live; });
    return *this;
}

Counted &Counted::waitUntilFinished()
{
    waitFor([this] { return m_isFinished; });
    return *this;
}

Counted &Counted::finish()
{
    m_source->finish();
    return waitUntilFinished();
}

TableCounts Counted::counts(const QString &table) const
{
    return timeline().counts(static_cast<int>(m_observation.pipeline.tables().indexOf(table)), always());
}

QString Counted::summary(const QString &table) const
{
    const TableCounts total = counts(table);
    return QString("%1 inserts, %2 updates, %3 deletes, %4 triggered")
        .arg(total.inserts)
        .arg(total.updates)
        .arg(total.deletes)
        .arg(total.triggered);
}

Quality Counted::quality() const
{
    if (m_qualities.empty()) {
        return Quality::Gap;
    }
    const bool hasHoles = (m_qualities.rbegin()->first - m_qualities.begin()->first).count() >= std::ssize(m_qualities);
    Quality worst = hasHoles ? Quality::Incomplete : Quality::Measured;
    for (const auto &[second, quality] : m_qualities) {
        worst = std::max(worst, quality == Quality::Gap           ? Quality::Incomplete
                                : quality == Quality::Provisional ? Quality::Estimated
                                                                  : quality);
    }
    return worst;
}

QString Counted::notes() const
{
    QStringList all = m_causes + QStringList{m_observation.mysql.problem, describe(m_observation.lookBack.note)};
    all.removeDuplicates();
    return QString("Quality %1: ").arg(static_cast<int>(quality())) + all.join(' ').simplified();
}

lab::MysqlServer &LabServers::withShop(lab::Flavour flavour, const QString &sql)
{
    std::unique_ptr<lab::MysqlServer> &server = m_servers[flavour];
    if (!server) {
        server = std::make_unique<lab::MysqlServer>(flavour, m_options);
    }
    server->root().exec("DROP DATABASE IF EXISTS shop; DROP DATABASE IF EXISTS other; CREATE DATABASE shop; USE shop;"
                        + sql);
    forgetBinlog(*server);
    return *server;
}

void forgetBinlog(lab::MysqlServer &server)
{
    server.resetBinlog();
}

QString numbersSql(int count)
{
    const QString digit = "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5"
                          " UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)";
    QStringList tables;
    QString sum = "1";
    for (int weight = 1; weight < std::max(count, 2); weight *= 10) {
        tables.append(QString("%1 d%2").arg(digit).arg(weight));
        sum += QString(" + d%1.d * %1").arg(weight);
    }
    return QString("(SELECT %1 n FROM %2 WHERE %1 <= %3 ORDER BY 1) numbers").arg(sum, tables.join(", ")).arg(count);
}

} // namespace joinwatch::test
