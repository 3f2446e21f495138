#pragma once

#include "app/login/secrets.h"
#include "app/mysql/login.h"

namespace joinwatch {

/// Fills in what the [mysql] section leaves out, as the mysql client would: from option files, then from its
/// environment variables. The password is the one typed in this run, else that of password_env, the option file,
/// MYSQL_PWD, the keychain or the prompt, else empty. Blocks, so call it on a worker thread. Throws Error.
Login resolveLogin(const MysqlSettings &settings, Secrets &secrets);

/// The account that resolveLogin() would log in to, for Secrets::remember(). Blocks and throws likewise.
QString resolveAccount(const MysqlSettings &settings);

/// The value of the variable that a password_env names. Throws Error when it is not set.
QString passwordFromEnvironment(const QString &variable);

bool isLoopbackHost(const QString &host);

/// Replaces a leading "~" with the home folder.
QString expandHome(const QString &path);

} // namespace joinwatch
