#pragma once

#include "app/mysql/server.h"

namespace joinwatch {

/// Whether history comes sooner if the server skips and compresses for us, which costs it processor time. Unless the
/// server is close by, this reads the start of the file for half a second to find out.
bool isLinkSlow(Server &server, const QString &file);

} // namespace joinwatch
