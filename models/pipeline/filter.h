#pragma once

#include "models/pipeline/pipeline.h"

namespace joinwatch {

/// Reads Alibaba Cloud's syntax: `state=1,kind!='draft',deleted=null`. Throws Error with the cause.
std::vector<Condition> parseFilter(const QString &text);
QString writeFilter(const std::vector<Condition> &filter);

} // namespace joinwatch
