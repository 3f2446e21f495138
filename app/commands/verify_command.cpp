#include "app/commands/commands.h"

#include "models/core/error.h"

namespace joinwatch {

ExitCode runVerify(const Invocation &)
{
    throw Error("verify is not built yet.");
}

} // namespace joinwatch
