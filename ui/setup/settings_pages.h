#pragma once

#include "models/setup/setup_draft.h"

class QWidget;

namespace joinwatch {

// The pages that are nothing but SettingsForms. The draft must outlive them.

QWidget *newConnectPage(SetupDraft &draft);
QWidget *newLimitsPage(SetupDraft &draft);

} // namespace joinwatch
