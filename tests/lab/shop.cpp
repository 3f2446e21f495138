#include "tests/lab/shop.h"

#include "tests/lab/mysql_server.h"

namespace joinwatch::lab {
namespace {

constexpr auto shopSchema = R"(
    CREATE DATABASE sync;
    CREATE TABLE sync.changes (
        id BIGINT AUTO_INCREMENT PRIMARY KEY,
        source ENUM('items', 'sellers', 'brands') NOT NULL,
        operation ENUM('INSERT', 'UPDATE', 'DELETE') NOT NULL,
        row_id BIGINT NOT NULL,
        triggered INT NOT NULL,
        noted TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP,
        taken BOOL NOT NULL DEFAULT FALSE,
        KEY (taken, id));

    CREATE DATABASE shop;
    USE shop;
    CREATE TABLE sellers (
        id INT PRIMARY KEY,
        seller_name VARCHAR(80) NOT NULL,
        rating INT NOT NULL DEFAULT 0,
        last_seen INT NOT NULL DEFAULT 0);
    CREATE TABLE brands (
        id INT PRIMARY KEY,
        brand_name VARCHAR(80) NOT NULL,
        brand_rank INT NOT NULL DEFAULT 0);
    CREATE TABLE items (
        id BIGINT PRIMARY KEY,
        seller_id INT,
        brand_id INT,
        title VARCHAR(200) NOT NULL,
        price INT NOT NULL DEFAULT 1000))";

constexpr auto shopPipeline = R"(name = "shop search"

[mysql]
host = "%1"
port = %2
user = "%3"
password_env = "%4"
database = "shop"

[primary]
table = "items"

[[secondary]]
table = "sellers"
foreign_key = "seller_id"
columns = ["seller_name", "rating"]

[[secondary]]
table = "brands"
foreign_key = "brand_id"
columns = ["brand_name", "brand_rank"]

[limits]
enforced = true
)";

constexpr auto shopSearchSection = R"(
[search]
kind = "opensearch"
url = "%1"
index = "%2"
)";

/// Runs `insert` over the ids 1 to `count`, which it reads as the column `n` of `ids`.
void fillTable(SqlClient &sql, int count, const QString &insert)
{
    constexpr int chunk = 10'000;
    const QString digit = "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 "
                          "UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)";
    for (int first = 1; first <= count; first += chunk) {
        sql.exec(QString("%1 FROM (SELECT %2 + a.d + 10 * b.d + 100 * c.d + 1000 * e.d AS n "
                         "FROM %3 a, %3 b, %3 c, %3 e) ids WHERE n <= %4 ORDER BY n")
                     .arg(insert, QString::number(first), digit, QString::number(count)));
    }
}

/// `foreignKey` is the column of items that joins the table, and empty for items itself.
void createTableTriggers(SqlClient &sql, const QString &table, const QString &foreignKey, const QStringList &columns)
{
    QStringList same;
    for (const QString &column : columns) {
        same << QString("OLD.%1 <=> NEW.%1").arg(column);
    }
    const auto create = [&](const QString &operation, const QString &row, const QString &ids, const QString &when) {
        const QString triggered =
            foreignKey.isEmpty() ? "0" : QString("(SELECT COUNT(*) FROM items WHERE %1 IN (%2))").arg(foreignKey, ids);
        sql.exec(
            QString("DROP TRIGGER IF EXISTS %1_%2;"
                    "CREATE TRIGGER %1_%2 AFTER %2 ON %1 FOR EACH ROW "
                    "IF %5 THEN "
                    "INSERT INTO sync.changes (source, operation, row_id, triggered) VALUES ('%1', '%2', %3.id, %4);"
                    "END IF")
                .arg(table, operation, row, triggered, when));
    };
    create("INSERT", "NEW", "NEW.id", "TRUE");
    create("DELETE", "OLD", "OLD.id", "TRUE");
    // A trigger also fires for an update that changes nothing, which is no change.
    create("UPDATE", "NEW", "OLD.id, NEW.id", QString("NOT (%1)").arg(same.join(" AND ")));
}

} // namespace

Shop::Shop(const MysqlServer &server, ShopSize size)
    : m_server(server)
    , m_size(size)
{
    createTables();
    createTriggers();
}

// Multiples of an irrational number spread evenly over 0 to 1, and the power piles them up near 0.
QString Shop::sellerOf(const QString &id) const
{
    return QString("IF(MOD(%1, 10) = 0, 1, 2 + FLOOR(%2 * POW(MOD(%1 * 0.6180339887, 1), 1.5)))")
        .arg(id, QString::number(m_size.sellers - 1));
}

QString Shop::brandOf(const QString &id) const
{
    return QString("1 + FLOOR(%2 * POW(MOD(%1 * 0.4142135624, 1), 2))").arg(id, QString::number(m_size.brands));
}

void Shop::createTables() const
{
    SqlClient sql = m_server.connect();
    sql.exec("SET sql_log_bin = 0");
    sql.exec(shopSchema);
    fillTable(sql, m_size.sellers, "INSERT INTO sellers (id, seller_name) SELECT n, CONCAT('Seller ', n)");
    fillTable(sql, m_size.brands, "INSERT INTO brands (id, brand_name) SELECT n, CONCAT('Brand ', n)");
    fillTable(sql, m_size.items,
              QString("INSERT INTO items (id, seller_id, brand_id, title) SELECT n, %1, %2, CONCAT('Item ', n)")
                  .arg(sellerOf("n"), brandOf("n")));
    // Rebuilding clears a table's update time, from which the load would show as a write missing from the binlog.
    sql.exec("ALTER TABLE items ADD KEY (seller_id), ADD KEY (brand_id), FORCE;"
             "ALTER TABLE sellers FORCE; ALTER TABLE brands FORCE; ANALYZE TABLE items, sellers, brands");
}

void Shop::createTriggers() const
{
    SqlClient sql = m_server.connect("shop");
    sql.exec("SET sql_log_bin = 0");
    createTableTriggers(sql, "items", {}, {"id", "seller_id", "brand_id", "title", "price"});
    createTableTriggers(sql, "sellers", "seller_id", {"id", "seller_name", "rating", "last_seen"});
    createTableTriggers(sql, "brands", "brand_id", {"id", "brand_name", "brand_rank"});
}

Tally Shop::tally() const
{
    SqlClient sql = m_server.connect("sync");
    const auto tallyOf = [&sql](const QString &table) {
        const QStringList sums = sql.rows(QString("SELECT SUM(operation = 'INSERT'), SUM(operation = 'UPDATE'), "
                                                  "SUM(operation = 'DELETE'), SUM(triggered) "
                                                  "FROM changes WHERE source = '%1'")
                                              .arg(table))
                                     .first();
        return TableTally{sums[0].toLongLong(), sums[1].toLongLong(), sums[2].toLongLong(), sums[3].toLongLong()};
    };
    return {.items = tallyOf("items"), .sellers = tallyOf("sellers"), .brands = tallyOf("brands")};
}

qint64 Shop::rowsOfBusiestSecond() const
{
    return m_server.connect().number("SELECT COUNT(*) FROM sync.changes GROUP BY noted ORDER BY 1 DESC LIMIT 1");
}

QString Shop::pipeline(quint16 port, const QString &searchUrl) const
{
    QString text =
        QString(shopPipeline).arg(MysqlServer::host, QString::number(port), MysqlServer::monitorUser, passwordVariable);
    if (!searchUrl.isEmpty()) {
        text += QString(shopSearchSection).arg(searchUrl, index);
    }
    return text;
}

} // namespace joinwatch::lab
