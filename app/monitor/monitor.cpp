#include "app/monitor/monitor.h"

#include "app/login/resolve_login.h"
#include "app/search/search_source.h"
#include "app/watch/mysql_source.h"

namespace joinwatch {

Monitor::Monitor(const Pipeline &pipeline, const Watch &watch, Secrets &secrets)
    : m_byteBudget(watch.byteBudget)
{
    const auto login = [settings = pipeline.mysql, &secrets] {
        return resolveLogin(settings, secrets);
    };
    m_mysql = std::make_unique<MysqlSource>(pipeline, login, watch, m_clock);
    connect(m_mysql.get(), &Source::updated, this, &Monitor::forwardFromMysql);

    // What the index does today says nothing about downloaded files.
    if (!pipeline.search || !watch.binlogFiles.isEmpty()) {
        connect(m_mysql.get(), &Source::finished, this, &Source::finished);
        return;
    }
    m_search = std::make_unique<SearchSource>(pipeline, watch, m_clock, searchSecretOf(*pipeline.search, secrets),
                                              [this] { return m_mysql->openConnection(); });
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
    m_mysql->lookFurtherBack(from, m_byteBudget);
}

void Monitor::cancelLookBack()
{
    m_mysql->cancelLookBack();
}

void Monitor::retryLogins()
{
    m_mysql->retryLogin();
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
