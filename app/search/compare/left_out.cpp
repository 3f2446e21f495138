#include "app/search/compare/left_out.h"

#include <QSet>

#include <cmath>

namespace joinwatch::compare {
namespace {

/// Shorter keys come first, so that numbers are in their order.
auto ageOf(const JoinedRow &rows)
{
    const QString first = rows.front().key.value(0);
    return std::pair(first.size(), first);
}

/// The same time in many rows marks a batch, which may have been lost, and so does the same joined row.
std::vector<LeftOut> rulesCovering(const Layout &layout, const JoinedRow &rows)
{
    std::vector<LeftOut> rules;
    for (int role = 0; role < std::ssize(layout); ++role) {
        const TableLayout &table = layout[role];
        for (int position = 0; position < std::ssize(table.columns) && rows[role].isPresent(); ++position) {
            const TableLayout::Column &column = table.columns[position];
            const Scalar &value = rows[role].valueAt(position);
            if (!column.isCompared || table.isSet) {
                continue;
            }
            if (!value.isNull()) {
                rules.push_back({.column = {role, position}, .isAnyValue = true});
            }
            if (value.isNull() || (column.kind != ValueKind::Temporal && !column.isLink)) {
                rules.push_back({.column = {role, position}, .value = value});
            }
        }
    }
    return rules;
}

} // namespace

std::vector<LeftOut> learnLeftOut(const Layout &layout, std::span<const Example> examples,
                                  std::span<const JoinedRow> withoutDocument, std::vector<LeftOut> known)
{
    const auto isContradicted = [examples](const LeftOut &rule) {
        return std::ranges::any_of(examples, [&rule](const Example &example) { return rule.covers(example.rows); });
    };
    std::erase_if(known, isContradicted);
    if (examples.empty()) {
        return known;
    }
    // A sync that has stopped lacks the newest rows, whatever they hold. A filter leaves gaps among the older ones.
    const auto newestShown =
        ageOf(std::ranges::max(examples, {}, [](const Example &example) { return ageOf(example.rows); }).rows);
    std::vector<const JoinedRow *> gaps;
    for (const JoinedRow &rows : withoutDocument) {
        if (ageOf(rows) < newestShown) {
            gaps.push_back(&rows);
        }
    }

    const double shareOfGaps = static_cast<double>(gaps.size()) / static_cast<double>(gaps.size() + examples.size());
    const auto isBeyondChance = [&](const LeftOut &rule) {
        QSet<Key> covered;
        for (const JoinedRow *rows : gaps) {
            if (rule.covers(*rows)) {
                covered.insert((*rows)[rule.column.role].key);
            }
        }
        constexpr double chance = 1e-4;
        return std::pow(shareOfGaps, covered.size()) < chance;
    };
    for (const JoinedRow *rows : gaps) {
        if (std::ranges::any_of(known, [rows](const LeftOut &rule) { return rule.covers(*rows); })) {
            continue;
        }
        for (const LeftOut &rule : rulesCovering(layout, *rows)) {
            if (!isContradicted(rule) && isBeyondChance(rule)) {
                known.push_back(rule);
                break;
            }
        }
    }
    return known;
}

} // namespace joinwatch::compare
