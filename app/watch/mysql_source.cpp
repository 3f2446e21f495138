#include "app/watch/mysql_source.h"

namespace joinwatch {

MysqlSource::MysqlSource(std::unique_ptr<Seat> seat, Watch watch)
    : m_watch(std::move(watch))
    , m_seat(std::move(seat))
{}

void MysqlSource::start()
{
    const auto onUpdate = [this](Update update) {
        QMetaObject::invokeMethod(
            this, [this, update = std::move(update)] { emit updated(update); }, Qt::QueuedConnection);
    };
    m_seat->begin(m_watch, onUpdate,
                  [this] { QMetaObject::invokeMethod(this, &Source::finished, Qt::QueuedConnection); });
}

} // namespace joinwatch
