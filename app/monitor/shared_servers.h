#pragma once

namespace joinwatch {

/// Whoever opens several watches owns one, and hands it to each.
class SharedServers
{
};

} // namespace joinwatch
