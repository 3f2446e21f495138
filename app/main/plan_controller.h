#pragma once

#include "models/core/time.h"

#include <memory>

namespace joinwatch {

class MainWindow;
class Secrets;

/// Opens the dialog that prices a statement on top of what the window has seen.
void openPlan(MainWindow &window, const std::shared_ptr<Secrets> &secrets);

} // namespace joinwatch
