#include "app/main/verify_controller.h"

#include "ui/window/main_window.h"

namespace joinwatch {

void openVerify(MainWindow &window, const std::shared_ptr<Secrets> &, std::optional<Time>)
{
    window.showMessage("verify is not built yet.");
}

} // namespace joinwatch
