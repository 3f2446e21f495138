#pragma once

#include "app/platform/system.h"

#include <QDir>
#include <QSettings>
#include <QTemporaryDir>

namespace joinwatch::test {

/// Keeps tests, and the programs that they start, away from the developer's option files, keychain and passwords.
class PrivateHome
{
public:
    PrivateHome()
    {
        if (platform::isWindows) {
            if (!qEnvironmentVariableIsSet("WINEPREFIX")) {
                qFatal("No variable moves the home folder on Windows, so the tests run only in a Wine prefix.");
            }
            QSettings::setDefaultFormat(QSettings::IniFormat); // And not the registry, which suites would share.
            QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, m_folder.path());
        }
        // The lab's servers and the font cache stay where they are.
        qputenv("XDG_CACHE_HOME", qEnvironmentVariable("XDG_CACHE_HOME", QDir::homePath() + "/.cache").toLocal8Bit());
        qputenv("HOME", m_folder.path().toLocal8Bit());
        qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        qputenv("LC_ALL", "C.UTF-8"); // Tests expect messages in English.
        for (const char *name : {"LANGUAGE", "MYSQL_PWD", "MYSQL_HOST", "MYSQL_TCP_PORT", "MYSQL_UNIX_PORT"}) {
            qunsetenv(name);
        }
    }

private:
    QTemporaryDir m_folder;
};

} // namespace joinwatch::test
