#include "tests/scoreboard/served/served_shop.h"

#include "tests/lab/machine.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace joinwatch::scoreboard {
namespace {

constexpr std::array syncedColumns{"title", "name", "name", "label"};
constexpr std::array searchFields{"headline", "seller_name", "ships_from", "department"};

QString valueOf(Table table, int key, Version version)
{
    Dice dice((quint64(table) << 60) + (quint64(key) << 30) + version);
    return QString::number(dice.next() >> 24, 36);
}

QJsonObject sourceOf(const Database &database, int product, const Document &document)
{
    QJsonObject source;
    for (int table = Products; table < mostTables && document[Products] != 0; ++table) {
        source[searchFields[table]] = valueOf(Table(table), database.keyOf(Table(table), product), document[table]);
    }
    return source;
}

} // namespace

ServedShop::ServedShop(const Scenario &scenario, const lab::MysqlServer &mysql, const lab::OpenSearchServer &search)
    : m_world(scenario)
    , m_name(QString("market%1").arg(scenario.seed))
    , m_mysqlPort(mysql.port())
    , m_search(search)
    , m_sql(mysql.connect())
{
    createTables();
    createIndex();
    if (!scenario.hasBeforeImages) {
        m_sql.exec("SET SESSION binlog_row_image = MINIMAL");
    }
}

QString ServedShop::pipeline() const
{
    const Scenario &scenario = m_world.scenario();
    QString text =
        QString("[mysql]\nhost = '%1'\nport = %2\nuser = '%3'\ndatabase = '%4'\n")
            .arg(lab::MysqlServer::host, QString::number(m_mysqlPort), lab::MysqlServer::monitorUser, m_name);
    text += "[primary]\ntable = 'products'\n"
            "[[secondary]]\ntable = 'sellers'\nforeign_key = 'seller_id'\n"
            "[[secondary]]\ntable = 'regions'\nparent = 'sellers'\nforeign_key = 'region_id'\n"
            "[[secondary]]\ntable = 'categories'\nforeign_key = 'category_id'\n";
    if (scenario.sync == SyncKind::Throttled) {
        text += QString("[limits]\nenforced = true\ncombined_tps = %1\ntriggered_tps = %2\n")
                    .arg(scenario.combinedLimit)
                    .arg(scenario.triggeredLimit);
    } else if (scenario.sync == SyncKind::Polling) {
        text += QString("[limits]\ndelay_warning_s = %1\n").arg(scenario.warningDelay());
    }
    if (scenario.hasSearchSide) {
        text += QString("[search]\nurl = '%1'\nindex = '%2'\n").arg(m_search.url(), m_name);
    }
    return text;
}

QByteArray ServedShop::step()
{
    m_world.work();
    const std::vector<Change> &log = m_world.database().log();
    QString sql;
    for (; m_committed < std::ssize(log); ++m_committed) {
        // BEGIN commits the transaction before it.
        sql += (log[m_committed].beginsTransaction ? "BEGIN;" : "") + statementOf(log[m_committed]) + u';';
    }
    if (!sql.isEmpty()) {
        m_sql.exec(sql + "COMMIT");
    }
    QByteArray lines;
    for (const int product : m_world.index().unrefreshed()) {
        lines += bulkLinesOf(product, m_world.scenario().sync == SyncKind::Rereading);
    }
    // The real index refreshes when it will, so the truth is that of the writes: search is at least as far behind.
    m_world.endStep(true);
    return lines;
}

int ServedShop::departures()
{
    std::map<int, QJsonObject> joined;
    for (const QStringList &row : m_sql.rows("SELECT p.id, p.title, s.name, r.name, c.label FROM products p"
                                             " JOIN sellers s ON s.id = seller_id JOIN regions r ON r.id = region_id"
                                             " JOIN categories c ON c.id = category_id")) {
        for (int table = Products; table < mostTables; ++table) {
            joined[row.front().toInt()][searchFields[table]] = row[table + 1];
        }
    }
    std::map<int, QJsonObject> indexed;
    m_search.request("POST", '/' + m_name.toUtf8() + "/_refresh");
    const QJsonObject found = m_search.request("GET", '/' + m_name.toUtf8() + "/_search?size=10000");
    for (const QJsonValue hit : found["hits"]["hits"].toArray()) {
        indexed[hit["_id"].toString().toInt()] = hit["_source"].toObject();
    }

    const Database &database = m_world.database();
    int count = 0;
    for (int product = 0; product < database.keys(Products); ++product) {
        count += joined[product] != sourceOf(database, product, database.documentOf(product))
                 || indexed[product] != sourceOf(database, product, m_world.index().written(product));
    }
    return count;
}

void ServedShop::createTables()
{
    // The shop was there before the log begins.
    m_sql.exec(QString("SET sql_log_bin = 0; CREATE DATABASE %1; USE %1;").arg(m_name)
               + "CREATE TABLE products (id INT PRIMARY KEY, title VARCHAR(40), seller_id INT, category_id INT,"
                 " views INT DEFAULT 0, KEY (seller_id), KEY (category_id));"
                 "CREATE TABLE sellers (id INT PRIMARY KEY, name VARCHAR(40), region_id INT, views INT DEFAULT 0,"
                 " KEY (region_id));"
                 "CREATE TABLE regions (id INT PRIMARY KEY, name VARCHAR(40), views INT DEFAULT 0);"
                 "CREATE TABLE categories (id INT PRIMARY KEY, label VARCHAR(40), views INT DEFAULT 0)");
    const Database &database = m_world.database();
    for (const Table table : {Products, Sellers, Regions, Categories}) {
        QStringList rows;
        for (int key = 0; key < database.keys(table); ++key) {
            const QString region = table == Sellers ? QString(" %1,").arg(database.regionOf(key)) : QString();
            rows << (table == Products ? rowOf(key, 1)
                                       : QString("(%1, '%2',%3 0)").arg(key).arg(valueOf(table, key, 1), region));
        }
        m_sql.exec(QString("INSERT INTO %1 VALUES %2; ANALYZE TABLE %1").arg(nameOf(table), rows.join(u',')));
    }
    m_sql.exec("SET sql_log_bin = 1");
}

void ServedShop::createIndex()
{
    const QString settings = R"({"settings": {"number_of_replicas": 0, "translog.durability": "async",
                                              "refresh_interval": "%1s"}})";
    m_search.request("PUT", '/' + m_name.toUtf8(), settings.arg(m_world.scenario().refreshInterval).toUtf8());
    QByteArray lines;
    for (const int product : m_world.database().liveProducts()) {
        lines += bulkLinesOf(product, false);
    }
    writeInBulk(m_search, lines);
    m_search.request("POST", '/' + m_name.toUtf8() + "/_refresh");
}

QString ServedShop::rowOf(int product, Version version) const
{
    const Database &database = m_world.database();
    return QString("(%1, '%2', %3, %4, 0)")
        .arg(product)
        .arg(valueOf(Products, product, version))
        .arg(database.keyOf(Sellers, product))
        .arg(database.keyOf(Categories, product));
}

QString ServedShop::statementOf(const Change &change) const
{
    const QString table = nameOf(change.table);
    const QString row = QString(" WHERE id = %1").arg(change.key);
    switch (change.kind) {
    case Change::Insert:
        return "INSERT INTO products VALUES " + rowOf(change.key, change.version);
    case Change::Update:
        return QString("UPDATE %1 SET %2 = '%3'")
                   .arg(table, syncedColumns[change.table], valueOf(change.table, change.key, change.version))
               + row;
    case Change::UnsyncedUpdate:
        return "UPDATE " + table + " SET views = views + 1" + row;
    case Change::Delete:
        break;
    }
    return "DELETE FROM products" + row;
}

QByteArray ServedShop::bulkLinesOf(int product, bool asUpdate) const
{
    const auto lineOf = [](const QJsonObject &object) {
        return QJsonDocument(object).toJson(QJsonDocument::Compact).append('\n');
    };
    const QJsonObject target{{"_index", m_name}, {"_id", QString::number(product)}};
    const QJsonObject source = sourceOf(m_world.database(), product, m_world.index().written(product));
    if (source.isEmpty()) {
        return lineOf({{"delete", target}});
    }
    if (asUpdate) {
        return lineOf({{"update", target}}) + lineOf({{"doc", source}, {"doc_as_upsert", true}});
    }
    return lineOf({{"index", target}}) + lineOf(source);
}

void writeInBulk(const lab::OpenSearchServer &search, const QByteArray &lines)
{
    if (lines.isEmpty()) {
        return;
    }
    const QJsonObject reply = search.request("POST", "/_bulk?filter_path=errors,items.*.error", lines);
    if (reply["errors"].toBool()) {
        throw lab::LabError("A write was refused: " + QString::fromUtf8(QJsonDocument(reply).toJson().left(1000)));
    }
}

} // namespace joinwatch::scoreboard
