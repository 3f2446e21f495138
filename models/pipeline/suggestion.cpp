#include "models/pipeline/suggestion.h"

#include "models/core/text.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace joinwatch {
namespace {

qsizetype editDistance(const QString &first, const QString &second)
{
    std::vector<qsizetype> row(second.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const QChar letter : first) {
        qsizetype diagonal = row[0]++;
        for (qsizetype column = 1; column <= second.size(); ++column) {
            const qsizetype replaced = diagonal + (letter == second[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

QString suggestionFor(const QString &word, const QStringList &candidates)
{
    constexpr qsizetype longestName = 130;
    const QString typed = word.left(longestName).toLower();
    QString nearest;
    qsizetype shortest = std::max<qsizetype>(2, typed.size() / 3) + 1;
    for (const QString &candidate : candidates) {
        const QString known = candidate.left(longestName).toLower();
        qsizetype distance = editDistance(typed, known);
        if (typed.size() > 2 && (known.startsWith(typed) || typed.startsWith(known))) {
            distance = std::min<qsizetype>(distance, 2);
        }
        if (distance < shortest && distance < typed.size()) {
            shortest = distance;
            nearest = candidate;
        }
    }
    return nearest.isEmpty() ? QString() : Text::tr("Did you mean \"%1\"?").arg(nearest);
}

} // namespace joinwatch
