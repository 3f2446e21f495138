#pragma once

#include <QHash>
#include <QString>

namespace joinwatch {

/// Whether key values, SQL literals and authors, which are user data, are hidden in an export.
enum class Masking { Masked, Shown };

/// Replaces key values with "#1", "#2" and so on, in the order first seen.
/// A hash would not do: one of a small integer is reversed by trying them all.
class KeyMask
{
public:
    QString operator()(int table, const QString &key);

private:
    QHash<std::pair<int, QString>, qsizetype> m_numbers;
};

/// Replaces every literal and comment with "?", also in a statement that was cut short.
QString maskSql(const QString &statement);

} // namespace joinwatch
