#include "app/commands/terminal.h"

#include "app/platform/console.h"
#include "models/core/error.h"
#include "models/core/text.h"

namespace joinwatch {

void printResult(const QByteArray &result)
{
    if (const std::optional<QString> cause = platform::writeOutput(result)) {
        throw Error(Text::tr("The result could not be written: %1.").arg(*cause));
    }
}

void printMessage(const QString &message)
{
    platform::writeMessage(QStringLiteral("joinwatch: %1\n").arg(message));
}

} // namespace joinwatch
