#include "app/platform/private_file.h"

#include <QScopeGuard>

#include <windows.h>

#include <aclapi.h>
#include <io.h>

#include <array>

namespace joinwatch::platform {
namespace {

/// FAT and exFAT, which USB sticks have, know of no users.
bool keepsAccessLists(HANDLE file)
{
    DWORD features = FILE_PERSISTENT_ACLS;
    GetVolumeInformationByHandleW(file, nullptr, 0, nullptr, nullptr, &features, nullptr, 0);
    return (features & FILE_PERSISTENT_ACLS) != 0;
}

/// Null on failure. LocalFree() frees it.
PACL newListOfOnlyThisUser()
{
    HANDLE token = nullptr;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) {
        return nullptr;
    }
    const auto closeToken = qScopeGuard([token] { CloseHandle(token); });
    struct
    {
        TOKEN_USER token;
        std::array<BYTE, SECURITY_MAX_SID_SIZE> roomForItsId;
    } user{};
    DWORD size = 0;
    if (!GetTokenInformation(token, TokenUser, &user, sizeof user, &size)) {
        return nullptr;
    }
    EXPLICIT_ACCESSW entry{.grfAccessPermissions = FILE_ALL_ACCESS, .grfAccessMode = SET_ACCESS};
    BuildTrusteeWithSidW(&entry.Trustee, user.token.User.Sid);
    PACL list = nullptr;
    SetEntriesInAclW(1, &entry, nullptr, &list);
    return list;
}

} // namespace

// QFile::setPermissions() would only clear the read-only attribute.
bool restrictToOwner(QFileDevice &file)
{
    const auto opened = reinterpret_cast<HANDLE>(_get_osfhandle(file.handle()));
    if (!keepsAccessLists(opened)) {
        return true;
    }
    const HANDLE reopened =
        ReOpenFile(opened, READ_CONTROL | WRITE_DAC, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0);
    if (reopened == INVALID_HANDLE_VALUE) {
        return false;
    }
    const PACL list = newListOfOnlyThisUser();
    const auto release = qScopeGuard([=] {
        LocalFree(list);
        CloseHandle(reopened);
    });
    // A protected list inherits nothing from the folder. No list at all would let everyone in.
    SECURITY_DESCRIPTOR security{};
    return list != nullptr && InitializeSecurityDescriptor(&security, SECURITY_DESCRIPTOR_REVISION)
           && SetSecurityDescriptorDacl(&security, TRUE, list, FALSE)
           && SetSecurityDescriptorControl(&security, SE_DACL_PROTECTED, SE_DACL_PROTECTED)
           && SetKernelObjectSecurity(reopened, DACL_SECURITY_INFORMATION, &security);
}

} // namespace joinwatch::platform
