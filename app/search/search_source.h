#pragma once

#include "app/mysql/connection.h"
#include "app/search/secret_provider.h"
#include "app/source.h"

#include <QTimer>

#include <memory>

namespace joinwatch {

/// Watches the search side in rounds, on a thread of its own and one request at a time: first the service's figures,
/// then freshness. It never finishes by itself, and retries whatever fails.
class SearchSource : public Source
{
    Q_OBJECT

public:
    /// `pipeline.search` must be set. Faults in it are reported through SearchHealth, like any other.
    /// `clock` must outlive the source, and so must whatever `secret` and `openMysql` refer to. Both may block.
    SearchSource(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock, SecretProvider secret,
                 std::function<Connection()> openMysql, QObject *parent = nullptr);
    ~SearchSource() override;

    void start() override;
    /// Runs one last round. finished() follows within `finishTimeout`, whatever the servers do.
    void finish() override;

    /// A secret has been typed, so a refused login is worth another try at once.
    void retryLogin();
    /// Takes every report of the MySQL side. Its RowChanges are what the freshness probe looks for.
    void observe(const Update &update);

    static constexpr Seconds finishTimeout{6};

private:
    class Worker;

    QTimer m_finishDeadline{this};
    std::unique_ptr<Worker> m_worker;
};

} // namespace joinwatch
