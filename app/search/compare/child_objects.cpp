#include "app/search/compare/child_objects.h"

#include <numeric>

namespace joinwatch::compare {
namespace {

/// A column beside its field in the objects of one array.
struct Pairing
{
    const ChildColumn *column = nullptr;
    std::vector<const Scalar *> byObject;

    const Scalar &ofRow(size_t row) const { return column->byRow[row]; }
    const Scalar &ofObject(size_t object) const { return *byObject[object]; }

    /// It excuses what a set does: a default that is left out, and spaces around an item.
    bool agrees(size_t row, size_t object) const
    {
        const Likeness likeness = column->fit->likenessOf(ofObject(object), ofRow(row));
        return likeness >= column->enough || (ofObject(object).isDefault() && ofRow(row).isDefault())
               || (likeness == Likeness::Alike && ofObject(object).holds(ofRow(row)));
    }

    bool varies() const
    {
        return std::ranges::any_of(column->byRow,
                                   [this](const Scalar &value) { return value.text() != ofRow(0).text(); });
    }
};

/// Unset where an object has several values, or there are more objects than rows.
std::optional<Pairing> pairingOf(const ChildColumn &column, const Document::InObjects &field)
{
    Pairing pairing{&column, std::vector(column.byRow.size(), &Scalar::null())};
    for (const auto &[object, value] : field.values) {
        if (object >= pairing.byObject.size() || pairing.byObject[object] != &Scalar::null()) {
            return std::nullopt;
        }
        pairing.byObject[object] = &value;
    }
    return pairing;
}

/// The numbers of the rows, or of the objects, in the order of their values.
std::vector<size_t> sortedBy(std::span<const Pairing> pairings, const Scalar &(Pairing::*valueOf)(size_t) const)
{
    std::vector<size_t> numbers(pairings.front().byObject.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::ranges::sort(numbers, [&](size_t first, size_t second) {
        return std::ranges::lexicographical_compare(
            pairings, pairings, &Scalar::sortsBefore,
            [&](const Pairing &pairing) -> const Scalar & { return std::invoke(valueOf, pairing, first); },
            [&](const Pairing &pairing) -> const Scalar & { return std::invoke(valueOf, pairing, second); });
    });
    return numbers;
}

/// Once both are sorted, a row's object is nearly always the one after the last row's.
bool hasEachRowAnObject(std::span<const Pairing> pairings)
{
    const std::vector<size_t> objects = sortedBy(pairings, &Pairing::ofObject);
    size_t next = 0;
    return std::ranges::all_of(sortedBy(pairings, &Pairing::ofRow), [&](size_t row) {
        for (size_t tried = 0; tried < objects.size(); ++tried) {
            const size_t object = objects[next++ % objects.size()];
            if (std::ranges::all_of(pairings, [&](const Pairing &pairing) { return pairing.agrees(row, object); })) {
                return true;
            }
        }
        return false;
    });
}

} // namespace

std::vector<ColumnId> mixedUpIn(const Document &document, std::span<const ChildColumn> columns)
{
    struct Array
    {
        std::vector<Pairing> pairings;
        size_t objects = 0;
    };
    std::map<QString, Array> arrays;
    for (const Document::InObjects &field : document.inObjects) {
        const auto column =
            std::ranges::find_if(columns, [&field](const ChildColumn &each) { return each.fit->field == field.path; });
        if (column == columns.end() || field.array.isEmpty()) {
            continue;
        }
        Array &array = arrays[field.array];
        array.objects = std::max(array.objects, field.values.back().first + 1);
        if (std::optional<Pairing> pairing = pairingOf(*column, field)) {
            array.pairings.push_back(std::move(*pairing));
        }
    }

    std::vector<ColumnId> mixedUp;
    for (const auto &[path, array] : arrays) {
        if (array.pairings.size() < 2 || array.objects != columns.front().byRow.size()
            || hasEachRowAnObject(array.pairings)) {
            continue;
        }
        for (const Pairing &pairing : array.pairings) {
            if (pairing.varies()) {
                mixedUp.push_back(pairing.column->id);
            }
        }
    }
    return mixedUp;
}

} // namespace joinwatch::compare
