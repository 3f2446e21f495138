#include "app/monitor/monitor.h"

#include "app/login/resolve_login.h"
#include "app/search/search_source.h"
#include "app/watch/mysql_source.h"

namespace joinwatch {

Monitor::Monitor(const Pipeline &pipeline, const Watch &watch, Secrets &secrets)
    : Monitor(pipeline, watch, secrets,
              Seat::atNewWatch(
                  pipeline, [settings = pipeline.mysql, &secrets] { return resolveLogin(settings, secrets); }, watch))
{}

Monitor::Monitor(const Pipeline &pipeline, const Watch &watch, Secrets &secrets, std::unique_ptr<Seat> seat)
    : m_byteBudget(watch.byteBudget)
    , m_mysql(std::make_unique<MysqlSource>(std::move(seat), watch))
{
    connect(m_mysql.get(), &Source::updated, this, &Monitor::forwardFromMysql);

    // What the index does today says nothing about downloaded files.
    if (!pipeline.search || !watch.binlogFiles.isEmpty()) {
        connect(m_mysql.get(), &Source::finished, this, &Source::finished);
        return;
    }
    m_search = std::make_unique<SearchSource>(pipeline, watch, m_mysql->seat().clock(),
                                              searchSecretOf(*pipeline.search, secrets),
                                              [this] { return m_mysql->seat().openConnection(); });
    connect(m_search.get(), &Source::updated, this, &Source::updated);
    connect(m_mysql.get(), &Source::finished, m_search.get(), &Source::finish);
    connect(m_search.get(), &Source::finished, this, &Source::finished);
}

Monitor::~Monitor() = default;

void Monitor::start()
{
    m_mysql->start();
    if (m_search) {
        m_search->start();
    }
}

void Monitor::finish()
{
    m_mysql->finish();
}

void Monitor::lookFurtherBack(Time from)
{
    m_mysql->seat().lookFurtherBack(from, m_byteBudget);
}

void Monitor::cancelLookBack()
{
    m_mysql->seat().cancelLookBack();
}

void Monitor::retryLogins()
{
    m_mysql->seat().retryLogin();
    if (m_search) {
        m_search->retryLogin();
    }
}

void Monitor::forwardFromMysql(const Update &update)
{
    if (m_search) {
        m_search->observe(update);
    }
    emit updated(update);
}

} // namespace joinwatch
