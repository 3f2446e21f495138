#include "models/causes/server_cause.h"

namespace joinwatch {

QString wordingOf(ServerCause, const QStringList &)
{
    return {};
}

} // namespace joinwatch
