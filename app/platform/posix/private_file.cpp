#include "app/platform/private_file.h"

namespace joinwatch::platform {

bool restrictToOwner(QFileDevice &file)
{
    return file.setPermissions(QFileDevice::ReadOwner | QFileDevice::WriteOwner);
}

} // namespace joinwatch::platform
