#pragma once

#include <QString>

#include <stdexcept>

namespace joinwatch {

/// A failure whose message is for the user: it names the cause and never holds a secret.
class Error : public std::runtime_error
{
public:
    explicit Error(const QString &message)
        : std::runtime_error(message.toStdString())
    {}

    QString message() const { return QString::fromUtf8(what()); }
};

} // namespace joinwatch
