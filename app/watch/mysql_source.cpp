#include "app/watch/mysql_source.h"

#include "app/watch/server_watch.h"

namespace joinwatch {

MysqlSource::MysqlSource(const Pipeline &pipeline, LoginProvider login, const Watch &watch, ServerClock &clock,
                         QObject *parent)
    : Source(parent)
    , m_watch(std::make_unique<ServerWatch>(std::move(login), watch, clock, [this] {
        QMetaObject::invokeMethod(this, &Source::finished, Qt::QueuedConnection);
    }))
{
    m_watch->subscribe(pipeline, [this](Update update) {
        QMetaObject::invokeMethod(
            this, [this, update = std::move(update)] { emit updated(update); }, Qt::QueuedConnection);
    });
}

MysqlSource::~MysqlSource() = default;

void MysqlSource::start()
{
    m_watch->start();
}

void MysqlSource::finish()
{
    m_watch->finish();
}

void MysqlSource::lookFurtherBack(Time from, qint64 byteBudget)
{
    m_watch->lookFurtherBack(from, byteBudget);
}

void MysqlSource::retryLogin()
{
    m_watch->retryLogin();
}

Connection MysqlSource::openConnection() const
{
    return m_watch->server().openAnew();
}

void MysqlSource::cancelLookBack()
{
    m_watch->cancelLookBack();
}

} // namespace joinwatch
