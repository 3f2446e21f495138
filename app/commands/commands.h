#pragma once

#include "app/commands/observe.h"

namespace joinwatch {

// Each runs one command that needs no display, and gives its exit code. They throw Error.

ExitCode runCheck(const Invocation &invocation);
ExitCode runTicket(const Invocation &invocation);
ExitCode runRecord(const Invocation &invocation);
ExitCode runDoctorCommand(const Invocation &invocation);
ExitCode runImport(const Invocation &invocation);
ExitCode runVerify(const Invocation &invocation);
ExitCode runPlan(const Invocation &invocation);

/// For the commands whose result is not a status: says on stderr why there was nothing to count, if so.
ExitCode exitCodeForData(const Analysis &analysis);

} // namespace joinwatch
