#pragma once

#include <QMap>
#include <QString>

namespace joinwatch {

/// Options by their plain name, such as "ssl-ca". The last setting wins, and a switch reads "1" or "0".
using ClientOptions = QMap<QString, QString>;

/// What the mysql client takes from an option file. Except on Windows, its own parser reads it: my_print_defaults.
/// With an empty path, from all the files that the client reads by default. Blocks, and throws Error.
ClientOptions readClientOptions(const QString &path);

} // namespace joinwatch
