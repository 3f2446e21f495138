#pragma once

#include "tests/lab/mysql_server.h"
#include "tests/lab/opensearch_server.h"
#include "tests/lab/paced_loop.h"

#include <QJsonDocument>

#include <atomic>
#include <deque>
#include <random>

namespace joinwatch::test {

/// A catalogue whose documents are made by a SELECT of the server's own, so that they share nothing with the comparer.
/// Its database and its index have the same name.
class Catalogue
{
public:
    static constexpr int sellers = 5000;

    /// Items with a seller and a brand. They are made without a trace in the binlog, and indexed in the order given.
    Catalogue(lab::MysqlServer &server, lab::OpenSearchServer &search, QString name, int items,
              const QString &order = "i.id")
        : m_server(server)
        , m_search(search)
        , m_name(std::move(name))
        , m_items(items)
        , m_sql(server.connect())
    {
        m_sql.exec(QString(R"(SET sql_log_bin = 0; CREATE DATABASE %1; USE %1;
            CREATE TABLE digits (d INT); INSERT INTO digits VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9);
            CREATE TABLE numbers (n INT PRIMARY KEY);
            INSERT INTO numbers SELECT a.d * 1000 + b.d * 100 + c.d * 10 + e.d + 1 FROM digits a, digits b, digits c, digits e;
            CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(40));
            INSERT INTO brands SELECT n, CONCAT('Brand ', LEFT(MD5(n), 6)) FROM numbers WHERE n <= 200;
            CREATE TABLE sellers (id INT PRIMARY KEY, name VARCHAR(40), rating DECIMAL(3, 2));
            INSERT INTO sellers SELECT n, CONCAT('Seller ', LEFT(SHA1(n), 8)), n * 37 % 500 / 100 FROM numbers WHERE n <= %2;
            CREATE TABLE items (id INT PRIMARY KEY, seller_id INT, brand_id INT, title VARCHAR(80), price DECIMAL(8, 2),
                                stock INT, updated DATETIME, KEY (seller_id), KEY (brand_id)))")
                       .arg(m_name)
                       .arg(sellers));
        for (int first = 0; first < items; first += 10'000) {
            m_sql.exec(QString(R"(INSERT INTO items SELECT m, CRC32(m) % %3 + 1, CRC32(-m) % 200 + 1,
                CONCAT('Item ', LEFT(MD5(m), 20)), m * 7 % 9000 / 10, m * 13 % 700, '2026-01-01' + INTERVAL m * 11 SECOND
                FROM (SELECT n + %1 m FROM numbers WHERE n + %1 <= %2) numbered)")
                           .arg(first)
                           .arg(items)
                           .arg(sellers));
        }
        m_sql.exec("ANALYZE TABLE items; SET sql_log_bin = 1");
        // Only the stored source matters here, and mapping no field makes the load several times as quick.
        request("PUT", "", R"({"settings": {"number_of_replicas": 0}, "mappings": {"dynamic": false}})");
        index(m_sql.rows(documentsSql("TRUE") + " ORDER BY " + order));
        request("POST", "/_refresh");
    }

    static QString documentsSql(const QString &condition)
    {
        return R"(SELECT i.id, JSON_OBJECT('title', i.title, 'price', i.price, 'stock', i.stock,
                      'updated', DATE_FORMAT(i.updated, '%Y-%m-%dT%H:%i:%sZ'), 'seller_name', s.name,
                      'seller_rating', s.rating, 'brand_name', b.name)
                  FROM items i LEFT JOIN sellers s ON s.id = i.seller_id LEFT JOIN brands b ON b.id = i.brand_id WHERE )"
               + condition;
    }

    /// `limits` are the lines of that section.
    QString pipeline(const QString &limits = {}, quint16 mysqlPort = 0, quint16 searchPort = 0) const
    {
        return QString(
                   "[mysql]\nhost = '127.0.0.1'\nport = %1\nuser = 'monitor'\npassword_env = 'JOINWATCH_LAB_PASSWORD'\n"
                   "database = '%2'\n[primary]\ntable = 'items'\n"
                   "[[secondary]]\ntable = 'sellers'\nforeign_key = 'seller_id'\n"
                   "[[secondary]]\ntable = 'brands'\nforeign_key = 'brand_id'\n"
                   "[limits]\n%3\n[search]\nurl = 'http://127.0.0.1:%4'\nindex = '%2'\n")
            .arg(QString::number(mysqlPort > 0 ? mysqlPort : m_server.port()), m_name, limits,
                 QString::number(searchPort > 0 ? searchPort : m_search.port()));
    }

    /// Each row is an id and a document, or NULL to delete it.
    void index(const QList<QStringList> &documents) const
    {
        constexpr qsizetype documentsPerBulk = 10'000;
        for (qsizetype first = 0; first < documents.size(); first += documentsPerBulk) {
            QString lines;
            for (const QStringList &row : documents.mid(first, documentsPerBulk)) {
                lines += row[1].isNull() ? R"({"delete": {"_id": ")" + row[0] + "\"}}\n"
                                         : R"({"index": {"_id": ")" + row[0] + "\"}}\n" + row[1] + '\n';
            }
            request("POST", "/_bulk?filter_path=errors", lines.toUtf8());
        }
    }

    void request(const QByteArray &method, const QByteArray &action, const QByteArray &body = {}) const
    {
        m_search.request(method, "/" + m_name.toUtf8() + action, body);
    }

    /// Changes that no sync is told of, on rows that LaggingTraffic leaves alone. Returns the lines that the ids file
    /// must then have, sorted.
    QStringList loseChanges(unsigned seed, int ofEachKind)
    {
        std::mt19937 random(seed);
        const auto someId = [&random](int among) {
            return QString::number((random() % (among / 10) + 1) * 10);
        };
        QMap<QString, QString> faults;
        const auto freshItem = [&] {
            QString id = someId(m_items);
            // A change of its seller would have the sync write the whole document again.
            while (faults.contains(id)
                   || m_sql.number("SELECT COUNT(*) FROM items WHERE seller_id % 10 = 0 AND id = " + id) == 0) {
                id = someId(m_items);
            }
            return id;
        };
        const QString seller = m_sql.value("SELECT seller_id FROM items WHERE id = " + freshItem());
        m_sql.exec("UPDATE sellers SET name = CONCAT(name, ' & Co') WHERE id = " + seller);
        for (const QStringList &row : m_sql.rows("SELECT id FROM items WHERE seller_id = " + seller)) {
            faults[row[0]] = "stale\tseller_name";
        }
        for (int fault = 0; fault < ofEachKind; ++fault) {
            const QString repriced = freshItem();
            m_sql.exec("UPDATE items SET price = price + 0.01 WHERE id = " + repriced);
            faults[repriced] = "stale\tprice";
            const QString deleted = freshItem();
            m_sql.exec("DELETE FROM items WHERE id = " + deleted);
            faults[deleted] = "extra\t";
            const QString inserted = QString::number(m_items + (fault + 1) * 10);
            m_sql.exec("INSERT INTO items VALUES (" + inserted + ", 10, 1, 'New', 1, 1, NOW())");
            faults[inserted] = "missing\t";
        }
        QStringList lines;
        for (const auto &[id, fault] : faults.asKeyValueRange()) {
            lines.append(id + '\t' + fault);
        }
        lines.sort();
        return lines;
    }

    lab::SqlClient &sql() { return m_sql; }
    const QString &name() const { return m_name; }
    int items() const { return m_items; }

private:
    lab::MysqlServer &m_server;
    lab::OpenSearchServer &m_search;
    QString m_name;
    int m_items;
    lab::SqlClient m_sql;
};

/// A writer, and a sync that re-reads each change's rows some time later, as Canal's adapter does. Sellers whose id
/// ends in 0, and their items, are never touched. Destruction delivers what is still due.
class LaggingTraffic
{
public:
    LaggingTraffic(const lab::MysqlServer &server, Catalogue &catalogue, int changesPerSecond,
                   std::chrono::milliseconds lag)
        : m_catalogue(catalogue)
        , m_changesPerSecond(changesPerSecond)
        , m_lag(lag)
        , m_nextItem(static_cast<int>(catalogue.sql().number("SELECT MAX(id) FROM items")) + 1'000'000)
        , m_loop(
              std::in_place, server, [this](lab::SqlClient &sql, double seconds) { step(sql, seconds); },
              catalogue.name())
    {}

    ~LaggingTraffic()
    {
        m_loop.reset();
        deliver(m_catalogue.sql(), Clock::time_point::max());
    }
    Q_DISABLE_COPY_MOVE(LaggingTraffic)

    QString lastError() const { return m_loop ? m_loop->lastError() : QString(); }
    qint64 delivered() const { return m_delivered; }

private:
    using Clock = std::chrono::steady_clock;

    struct Change
    {
        Clock::time_point due;
        bool isOfSeller;
        QString id;
    };

    void step(lab::SqlClient &sql, double seconds)
    {

        for (int left = m_allowance.take(m_changesPerSecond, std::min(seconds, 0.3)); left > 0; --left) {
            write(sql);
        }
        deliver(sql, Clock::now());
    }

    void write(lab::SqlClient &sql)
    {
        const auto kind = m_random() % 100;
        const bool isOfSeller = kind < 2;
        const QString seller = QString::number(m_random() % (Catalogue::sellers / 10) * 10 + 1 + m_random() % 9);
        const QString id = isOfSeller  ? seller
                           : kind < 10 ? QString::number(++m_nextItem)
                                       : QString::number(m_random() % m_catalogue.items() + 1);
        const QString item = " WHERE seller_id % 10 > 0 AND id = " + id;
        const QString statement =
            isOfSeller  ? "UPDATE sellers SET name = LEFT(MD5(name), 12) WHERE id = " + id
            : kind < 10 ? "INSERT INTO items VALUES (" + id + ", " + seller + ", 2, 'Fresh', 2, 2, NOW())"
            : kind < 18 ? "DELETE FROM items" + item
            : kind < 25 ? "UPDATE items SET seller_id = " + seller + item
                        : "UPDATE items SET price = price + 1, stock = stock + 1, updated = NOW()" + item;
        if (sql.exec(statement) > 0) {
            m_queue.push_back({Clock::now() + m_lag, isOfSeller, id});
        }
    }

    void deliver(lab::SqlClient &sql, Clock::time_point until)
    {
        QStringList items{"0"};
        QStringList sellers{"0"};
        QList<QStringList> documents;
        for (; !m_queue.empty() && m_queue.front().due <= until; m_queue.pop_front()) {
            (m_queue.front().isOfSeller ? sellers : items).append(m_queue.front().id);
            ++m_delivered;
        }
        const QList<QStringList> present =
            sql.rows(Catalogue::documentsSql("i.id IN (" + items.join(',') + ")") + " UNION ALL "
                     + Catalogue::documentsSql("i.seller_id IN (" + sellers.join(',') + ")"));
        for (const QString &id : items.mid(1)) {
            if (std::ranges::none_of(present, [&id](const QStringList &row) { return row[0] == id; })) {
                documents.append({id, QString()});
            }
        }
        m_catalogue.index(documents + present);
    }

    Catalogue &m_catalogue;
    int m_changesPerSecond;
    std::chrono::milliseconds m_lag;
    int m_nextItem;
    std::mt19937 m_random{7};
    lab::Allowance m_allowance;
    std::deque<Change> m_queue;
    std::atomic<qint64> m_delivered = 0;
    std::optional<lab::PacedLoop> m_loop;
};

} // namespace joinwatch::test
