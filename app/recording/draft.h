#pragma once

#include <QString>

#include <functional>

namespace joinwatch {

/// Has `write` fill an empty, private file beside `path`, which then takes its place in one step. So nobody ever finds
/// half a recording there, and a failure leaves what was there before. Throws Error.
void writeThroughDraft(const QString &path, const std::function<void(const QString &draftPath)> &write);

} // namespace joinwatch
