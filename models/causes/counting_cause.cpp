#include "models/causes/counting_cause.h"

namespace joinwatch {

QString wordingOf(CountingCause, const QStringList &)
{
    return {};
}

} // namespace joinwatch
