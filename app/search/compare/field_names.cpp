#include "app/search/compare/field_names.h"

namespace joinwatch::compare {
namespace {

QString lettersOf(const QString &name)
{
    QString letters = name.toCaseFolded();
    return letters.removeIf([](QChar character) { return !character.isLetterOrNumber(); });
}

/// "category" and "cat" both stand for "categories", and "seller" for "seller_id".
bool standsFor(const QString &stem, const QString &name)
{
    const QString whole = lettersOf(name);
    return stem.size() >= 3 && whole.contains(stem.endsWith(u'y') ? stem.chopped(1) : stem);
}

} // namespace

NameFit nameFitOf(const TableLayout &table, int position, const QString &field)
{
    const TableLayout::Column &column = table.columns[position];
    if (column.statedField == field) {
        return NameFit::Stated;
    }
    const QString columnLetters = lettersOf(column.name);
    const QString fieldLetters = lettersOf(field);
    if (fieldLetters == columnLetters) {
        return table.parent < 0 ? NameFit::Qualified : NameFit::Bare;
    }
    if (fieldLetters.endsWith(columnLetters)) {
        const QString stem = fieldLetters.chopped(columnLetters.size());
        if (std::ranges::any_of(table.names, [&](const QString &name) { return standsFor(stem, name); })) {
            return NameFit::Qualified;
        }
    }
    const bool sharesPart =
        fieldLetters.contains(columnLetters) || columnLetters.contains(fieldLetters)
        || std::ranges::any_of(table.names, [&](const QString &name) { return standsFor(fieldLetters, name); });
    return sharesPart ? NameFit::Part : NameFit::None;
}

} // namespace joinwatch::compare
