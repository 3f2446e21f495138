#include "models/causes/cause.h"

#include "models/causes/blind_spot_cause.h"
#include "models/causes/counting_cause.h"
#include "models/causes/search_cause.h"
#include "models/causes/server_cause.h"
#include "models/core/text.h"

namespace joinwatch {
namespace {

QString wordingOf(std::monostate, const QStringList &arguments)
{
    return arguments.value(0);
}

} // namespace

QString describe(const Cause &cause)
{
    const QString text = std::visit([&cause](auto code) { return wordingOf(code, cause.arguments); }, cause.code);
    return text.isEmpty() && !cause.isEmpty() ? Text::tr("The cause was recorded by a newer JoinWatch.") : text;
}

} // namespace joinwatch
