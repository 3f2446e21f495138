#pragma once

#include "app/authors/look.h"

#include <QSet>

namespace joinwatch {

class Connection;
class Server;

/// From this many rows on, an open transaction is shown.
constexpr qint64 largeOpenTransactionRows = 1000;

/// The connections to look for, by thread id or by the id of their latest statement.
struct WantedClients
{
    QSet<quint64> threads;
    QSet<quint64> queries;
};

/// The queries behind a Look. What the account has been refused is not asked for again.
class ClientReader
{
public:
    explicit ClientReader(const Server &server)
        : m_server(server)
    {}

    /// Whether anything is left that it may read.
    bool isOfUse(const Connection &connection) const;
    bool seesOpenOnes() const { return m_mayListProcesses; }
    Look takeLook(Connection &connection);
    std::vector<Client> readClients(Connection &connection, const WantedClients &wanted);

private:
    void readOpenTransactions(Connection &connection, Look &look) const;
    std::vector<Client> readProcessList(Connection &connection, const WantedClients &wanted) const;

    const Server &m_server;
    bool m_mayListProcesses = true;
    bool m_mayReadThreads = true;
    bool m_mayReadPrograms = true;
};

} // namespace joinwatch
