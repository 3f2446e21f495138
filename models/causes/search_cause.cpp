#include "models/causes/search_cause.h"

namespace joinwatch {

QString wordingOf(SearchCause, const QStringList &)
{
    return {};
}

} // namespace joinwatch
