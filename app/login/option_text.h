#pragma once

#include <QStringList>

namespace joinwatch {

/// The options of some groups in a MySQL option file and in what it includes, in order, each as "name" or
/// "name=value". This stands in for my_print_defaults on Windows, whose MySQL tools do not come with that program.
/// Blocks, and throws Error.
QStringList optionsInFile(const QString &path, const QStringList &groups);

} // namespace joinwatch
