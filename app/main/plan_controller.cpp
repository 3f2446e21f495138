#include "app/main/plan_controller.h"

#include "ui/window/main_window.h"

namespace joinwatch {

void openPlan(MainWindow &window, const std::shared_ptr<Secrets> &)
{
    window.showMessage("plan is not built yet.");
}

} // namespace joinwatch
