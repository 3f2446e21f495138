#include "app/search/compare/field_learning.h"

#include "app/search/compare/field_names.h"

#include <QSet>

#include <cmath>

namespace joinwatch::compare {
namespace {

using Trust = FieldFit::Trust;

/// One field's value in each example.
using FieldValues = std::vector<Scalar>;

/// One column in one example.
struct ColumnValue
{
    size_t example = 0;
    Scalar now;
    std::vector<Scalar> logged; ///< Others that its row is known to have had.
    bool lacksOldValue = false; ///< It is known to have changed, but not from what.

    bool isHeldBy(const Scalar &field) const
    {
        return (!now.isNull() && field.likenessTo(now) != Likeness::Different) || wasHeldBy(field);
    }
    bool wasHeldBy(const Scalar &field) const
    {
        return std::ranges::any_of(logged, [&](const Scalar &old) { return field.likenessTo(old) == Likeness::Same; });
    }
};

struct Tally
{
    int rows = 0;
    int matches = 0;
    double byChance = 0; ///< The matches with the documents of other rows.
    bool isDistinctive = false;

    bool isSignificant() const
    {
        const double noise = rows == 0 ? 0 : std::sqrt(std::max(0.0, byChance * (1 - byChance / rows)));
        // A rare value, such as a flag that few rows have, can only be seen to match as often as it occurs.
        const bool isPerfect = matches == rows;
        return (isPerfect && isDistinctive)
               || matches - byChance >= std::max(3.0, isPerfect ? 0 : rows / 10.0 + 4 * noise);
    }
};

struct Candidate
{
    ColumnId column;
    QString field;
    NameFit name = NameFit::None;
    bool isSignificant = false;
    double share = 0; ///< Of the rows whose value it holds.

    auto rank() const { return std::tuple(name == NameFit::Stated, isSignificant, share, name); }
};

class Learner
{
public:
    Learner(const Layout &layout, std::span<const Example> examples, const ChangeLog &log)
        : m_layout(layout)
        , m_examples(examples)
    {
        constexpr size_t mostLearntFields = 1000;
        for (size_t example = 0; example < examples.size(); ++example) {
            for (const auto &[field, value] : examples[example].document.fields) {
                if (m_fields.size() < mostLearntFields || m_fields.contains(field)) {
                    m_fields.try_emplace(field, examples.size()).first->second[example] = value;
                }
            }
        }
        for (int role = 0; role < std::ssize(layout); ++role) {
            for (int position = 0; position < std::ssize(layout[role].columns); ++position) {
                if (layout[role].columns[position].isCompared) {
                    m_columns[{role, position}] = valuesOf({role, position}, log);
                }
            }
        }
    }

    FieldMap learn(const FieldMap &known) const
    {
        FieldMap map{.outerJoins = known.outerJoins, .leftOut = known.leftOut};
        for (const auto &[field, held] : m_fields) {
            map.seenFields.insert(field);
        }
        std::ranges::copy_if(known.fits, std::inserter(map.fits, map.fits.end()),
                             [](const auto &entry) { return entry.second.trust == Trust::Exact; });
        const std::vector<Candidate> chosen = choose(candidates(), map);
        const std::set<std::pair<size_t, int>> stale = provablyStale(chosen);
        for (const Candidate &candidate : chosen) {
            map.fits[candidate.column] = fitOf(candidate, stale);
        }
        for (const Example &example : m_examples) {
            for (int role = 1; role < std::ssize(example.rows); ++role) {
                if (example.rows[role].state == TableRow::State::Absent) {
                    map.outerJoins.insert(role);
                }
            }
        }
        return map;
    }

    int agreement() const
    {
        double agreement = 0;
        for (const auto &[column, values] : m_columns) {
            if (column.role == 0 && std::ranges::count(m_layout[0].key, column.position) > 0) {
                continue;
            }
            double best = 0;
            for (const auto &[field, held] : m_fields) {
                const Tally tally = tallyOf(values, held, false);
                const double evidence = std::max(tally.matches - tally.byChance, 1.0);
                best = std::max(best, tally.isSignificant() ? evidence : 0);
            }
            agreement += best;
        }
        return static_cast<int>(agreement);
    }

private:
    /// A set has no key of its own, so its changes are those of the child or link rows that lead to it.
    bool hasSetChanged(int role, const JoinedRow &rows, const ChangeLog &log) const
    {
        while (m_layout[m_layout[role].parent].isSet) {
            role = m_layout[role].parent;
        }
        Key key;
        for (const int position : m_layout[role].foreignKey) {
            key.append(rows[m_layout[role].parent].valueAt(position).text());
        }
        return !log.changesOf(role, key).empty();
    }

    std::vector<ColumnValue> valuesOf(ColumnId id, const ChangeLog &log) const
    {
        const TableLayout::Column &column = m_layout[id.role].columns[id.position];
        std::vector<ColumnValue> values;
        for (size_t example = 0; example < m_examples.size(); ++example) {
            const TableRow &row = m_examples[example].rows[id.role];
            if (!row.isKnown()) {
                continue;
            }
            ColumnValue &value = values.emplace_back(ColumnValue{example, row.valueAt(id.position)});
            value.lacksOldValue = m_layout[id.role].isSet && hasSetChanged(id.role, m_examples[example].rows, log);
            for (const RowChange *change : log.changesOf(id.role, row.key)) {
                const auto logged = std::ranges::find(change->columns, column.name, &RowChange::Column::name);
                if (logged == change->columns.end()) {
                    continue;
                }
                value.lacksOldValue |= change->kind == RowChange::Kind::Update && !logged->hasBefore;
                for (const std::optional<QString> &text : {logged->before, logged->after}) {
                    if (text) {
                        value.logged.push_back(Scalar::ofColumn(column.kind, text));
                    }
                }
            }
        }
        return values;
    }

    Tally tallyOf(const std::vector<ColumnValue> &values, const FieldValues &held, bool onlyLogged) const
    {
        const auto counts = [onlyLogged](const ColumnValue &value) {
            return !value.logged.empty() || !(onlyLogged || value.now.isNull());
        };
        Tally tally;
        for (const ColumnValue &value : values) {
            tally.rows += counts(value) ? 1 : 0;
            if (counts(value) && value.isHeldBy(held[value.example])) {
                ++tally.matches;
                tally.isDistinctive |= held[value.example].isDistinctive();
            }
        }
        constexpr size_t strangers = 3;
        for (size_t stranger = 1; stranger <= strangers && tally.matches > 0; ++stranger) {
            const size_t distance = std::max<size_t>(1, held.size() * stranger / (strangers + 1));
            const auto isHeldByStranger = [&](const ColumnValue &value) {
                return counts(value) && value.isHeldBy(held[(value.example + distance) % held.size()]);
            };
            tally.byChance += static_cast<double>(std::ranges::count_if(values, isHeldByStranger)) / strangers;
        }
        return tally;
    }

    /// Best first.
    std::vector<Candidate> candidates() const
    {
        std::vector<Candidate> all;
        for (const auto &[column, values] : m_columns) {
            const TableLayout &table = m_layout[column.role];
            const QString &stated = table.columns[column.position].statedField;
            for (const auto &[field, held] : m_fields) {
                if (!stated.isEmpty() && field != stated) {
                    continue;
                }
                // After a bulk update no document may hold a current value, but those of logged rows hold an old one.
                const Tally tally = tallyOf(values, held, false);
                const bool isSignificant = tally.rows > 0 && (tally.isSignificant() || showsLogged(values, held));
                const NameFit name = nameFitOf(table, column.position, field);
                if (isSignificant || name >= NameFit::Bare) {
                    all.push_back(
                        {column, field, name, isSignificant, tally.matches / std::max<double>(tally.rows, 1)});
                }
            }
        }
        std::ranges::stable_sort(all, std::greater(), &Candidate::rank);
        return all;
    }

    bool showsLogged(const std::vector<ColumnValue> &values, const FieldValues &held) const
    {
        const Tally tally = tallyOf(values, held, true);
        return tally.rows > 0 && tally.matches * 2 > tally.rows && tally.isSignificant();
    }

    static std::vector<Candidate> choose(const std::vector<Candidate> &candidates, const FieldMap &settled)
    {
        std::set<ColumnId> placed;
        QSet<QString> taken;
        for (const auto &[column, fit] : settled.fits) {
            placed.insert(column);
            taken.insert(fit.field);
        }
        std::vector<Candidate> chosen;
        for (const Candidate &candidate : candidates) {
            if (placed.contains(candidate.column) || taken.contains(candidate.field)) {
                continue;
            }
            // Where neither values nor names tell two columns apart, a guess would later look like lost changes.
            const bool hasRival = std::ranges::any_of(candidates, [&](const Candidate &other) {
                return other.field == candidate.field && other.column != candidate.column
                       && !placed.contains(other.column) && other.rank() == candidate.rank();
            });
            taken.insert(candidate.field);
            if (!hasRival) {
                placed.insert(candidate.column);
                chosen.push_back(candidate);
            }
        }
        return chosen;
    }

    /// The examples, each with a role, whose differences cannot be the sync's own work: the document holds a value
    /// that the log shows to be old, or an earlier time, or another document of the same row holds the right value.
    std::set<std::pair<size_t, int>> provablyStale(const std::vector<Candidate> &chosen) const
    {
        std::set<std::pair<size_t, int>> stale;
        for (const Candidate &candidate : chosen) {
            const int role = candidate.column.role;
            const FieldValues &held = m_fields.at(candidate.field);
            QSet<Key> shownRight;
            std::vector<const ColumnValue *> differing;
            for (const ColumnValue &value : m_columns.at(candidate.column)) {
                if (held[value.example].likenessTo(value.now) == Likeness::Different) {
                    differing.push_back(&value);
                } else if (!value.now.isNull() && !m_layout[role].isSet) {
                    shownRight.insert(m_examples[value.example].rows[role].key);
                }
            }
            for (const ColumnValue *value : differing) {
                const Scalar &field = held[value->example];
                if (value->wasHeldBy(field) || (candidate.isSignificant && field.isBefore(value->now))
                    || (role > 0 && shownRight.contains(m_examples[value->example].rows[role].key))) {
                    stale.emplace(value->example, role);
                }
            }
        }
        return stale;
    }

    FieldFit fitOf(const Candidate &candidate, const std::set<std::pair<size_t, int>> &stale) const
    {
        const FieldValues &held = m_fields.at(candidate.field);
        const std::vector<ColumnValue> &values = m_columns.at(candidate.column);
        FieldFit fit{.field = candidate.field};

        QStringList heldForNull;
        for (const ColumnValue &value : values) {
            if (value.now.isNull()) {
                heldForNull.append(held[value.example].text());
            }
        }
        if (heldForNull.size() > 1 && heldForNull.count(heldForNull.first()) == heldForNull.size()) {
            fit.whenNull = heldForNull.first();
        }

        int unexplained = 0;
        QSet<Key> rows;
        QSet<Key> alikeRows;
        for (const ColumnValue &value : values) {
            const Likeness likeness = fit.likenessIn(m_examples[value.example].document, value.now);
            ++fit.compared;
            const Key &row = m_examples[value.example].rows[candidate.column.role].key;
            rows.insert(row);
            if (likeness == Likeness::Alike && !value.wasHeldBy(held[value.example])) {
                ++fit.alike;
                alikeRows.insert(row);
            }
            if (likeness == Likeness::Different) {
                ++fit.differing;
                unexplained += value.lacksOldValue || stale.contains({value.example, candidate.column.role}) ? 0 : 1;
            }
        }
        // One row among many that is only alike has lost a change, however many documents show it.
        constexpr qsizetype manyRows = 5;
        fit.alike = alikeRows.size() == 1 && rows.size() >= manyRows ? 0 : fit.alike;
        fit.isRewritten = fit.alike * 5 > fit.compared;
        const bool hasSupport = candidate.isSignificant || candidate.share >= 0.1;
        fit.trust = !hasSupport ? Trust::Named : unexplained > 0 ? Trust::Doubtful : Trust::Exact;
        return fit;
    }

    const Layout &m_layout;
    std::span<const Example> m_examples;
    std::map<QString, FieldValues> m_fields;
    std::map<ColumnId, std::vector<ColumnValue>> m_columns;
};

} // namespace

FieldMap learnFields(const Layout &layout, std::span<const Example> examples, const ChangeLog &log,
                     const FieldMap &known)
{
    return Learner(layout, examples, log).learn(known);
}

int agreementOf(const Layout &layout, std::span<const Example> examples)
{
    return Learner(layout, examples, {}).agreement();
}

} // namespace joinwatch::compare
