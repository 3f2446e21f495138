#pragma once

#include <QString>

#include <vector>

namespace joinwatch::importing {

/// A section, plugin, branch, setting or entry of a list in Logstash's configuration language.
struct LogstashNode
{
    QString name; ///< "if" for every branch. Empty in a list.
    QString text; ///< A setting's value, or a branch's condition.
    int line = 1; ///< Of the value, if it has one.
    std::vector<LogstashNode> children;

    /// An empty node if there is none.
    const LogstashNode &operator[](QStringView childName) const;
};

/// The sections are the result's children. Throws Error, which quotes nothing of the text.
LogstashNode parseLogstash(const QString &text);

} // namespace joinwatch::importing
