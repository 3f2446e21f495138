#pragma once

#include "models/core/time.h"

#include <memory>
#include <optional>

namespace joinwatch {

class MainWindow;
class Secrets;

/// Opens the dialog that compares the window's index with MySQL. With a time, it starts at once on what has changed
/// since.
void openVerify(MainWindow &window, const std::shared_ptr<Secrets> &secrets, std::optional<Time> changedSince);

} // namespace joinwatch
