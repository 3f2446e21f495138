#pragma once

#include <QByteArray>
#include <QJsonObject>

namespace joinwatch::lab {

struct HttpReply
{
    int status = 0; ///< Zero when nothing answered.
    QByteArray body;

    QJsonObject json() const;
};

/// One blocking JSON request to a loopback port. It runs no event loop, so any thread can call it.
HttpReply httpRequest(quint16 port, const QByteArray &method, const QByteArray &path, const QByteArray &body = {});

} // namespace joinwatch::lab
