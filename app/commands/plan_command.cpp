#include "app/commands/commands.h"

#include "models/core/error.h"

namespace joinwatch {

ExitCode runPlan(const Invocation &)
{
    throw Error("plan is not built yet.");
}

} // namespace joinwatch
