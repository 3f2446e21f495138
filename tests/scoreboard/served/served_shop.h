#pragma once

#include "tests/lab/mysql_server.h"
#include "tests/lab/opensearch_server.h"
#include "tests/scoreboard/world/world.h"

namespace joinwatch::scoreboard {

/// A world that is acted out on real servers: its changes become SQL in a database of its own, and its sync's writes
/// go to an index of its own. No field is named as its column is, and no value tells its version.
class ServedShop
{
public:
    ServedShop(const Scenario &scenario, const lab::MysqlServer &mysql, const lab::OpenSearchServer &search);

    World &world() { return m_world; }
    /// The pipeline file, as its DBA would write it.
    QString pipeline() const;

    /// Runs one step of the world and commits its changes. Returns the sync's writes, as lines for the bulk API.
    QByteArray step();
    /// How many products are not in MySQL, or in the index, as the world has them. The truth holds only if none.
    int departures();

private:
    void createTables();
    void createIndex();
    QString rowOf(int product, Version version) const;
    QString statementOf(const Change &change) const;
    QByteArray bulkLinesOf(int product, bool asUpdate) const;

    World m_world;
    QString m_name;
    quint16 m_mysqlPort;
    const lab::OpenSearchServer &m_search;
    lab::SqlClient m_sql;
    qsizetype m_committed = 0;
};

/// Throws if any write is refused.
void writeInBulk(const lab::OpenSearchServer &search, const QByteArray &lines);

} // namespace joinwatch::scoreboard
