#include "models/pipeline/pipeline.h"

#include <algorithm>

namespace joinwatch {
namespace {

/// For each distinct table, the first role that names it.
std::vector<int> firstRoles(const Pipeline &pipeline)
{
    std::vector<int> first;
    std::vector<TablePattern> patterns;
    for (int role = 0; role < std::ssize(pipeline.roles); ++role) {
        const TablePattern pattern = pipeline.patternOf(role);
        if (std::ranges::find(patterns, pattern) == patterns.end()) {
            patterns.push_back(pattern);
            first.push_back(role);
        }
    }
    return first;
}

} // namespace

Limits Limits::at(Time time) const
{
    Limits then = *this;
    for (; !then.earlier.empty() && time < then.earlier.back().until; then.earlier.pop_back()) {
        then.combinedTps = then.earlier.back().combinedTps;
        then.triggeredTps = then.earlier.back().triggeredTps;
    }
    return then;
}

QStringList Pipeline::tables() const
{
    QStringList names;
    for (const int role : firstRoles(*this)) {
        names.append(roles[role].table);
    }
    return names;
}

QString Pipeline::namesOf(const std::vector<int> &someRoles) const
{
    QStringList labels;
    for (const int role : someRoles) {
        labels.append(roles[role].label());
    }
    labels.removeDuplicates();
    return labels.join(u", ");
}

int Pipeline::tableOf(int role) const
{
    const std::vector<int> first = firstRoles(*this);
    const auto found = std::ranges::find(first, patternOf(role), [this](int other) { return patternOf(other); });
    return static_cast<int>(found - first.begin());
}

bool Pipeline::decidesExistence(int role) const
{
    return role == 0 || (roles[role].inner && decidesExistence(roles[role].parent));
}

bool Pipeline::countsAvoidablePrimaryUpdates() const
{
    for (int role = 1; role < std::ssize(roles); ++role) {
        if (patternOf(role) == patternOf(0)) {
            return false;
        }
    }
    return !primary().columns.isEmpty();
}

TablePattern Pipeline::patternOf(int role) const
{
    const QString &written = roles[role].table;
    const qsizetype dot = written.indexOf(u'.');
    if (dot < 0) {
        return {mysql.database, written};
    }
    return {written.left(dot), written.mid(dot + 1)};
}

} // namespace joinwatch
