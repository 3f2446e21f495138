#pragma once

#include <QStringList>

namespace joinwatch {

/// "Did you mean …?" when one of the candidates is a near miss of the word, else nothing.
QString suggestionFor(const QString &word, const QStringList &candidates);

} // namespace joinwatch
