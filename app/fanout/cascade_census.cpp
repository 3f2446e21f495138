#include "app/fanout/cascade_census.h"

namespace joinwatch {
namespace {

/// Adds the documents of so many children to each key.
void addChildren(KeySizes &sizes, const KeySizes &children, qint64 documentsEach)
{
    const auto documentsOf = [documentsEach](qint64 rows) {
        constexpr qint64 beyondAnyTable = std::numeric_limits<qint32>::max();
        return std::min(std::min(rows, beyondAnyTable) * std::min(documentsEach, beyondAnyTable), beyondAnyTable);
    };
    for (const auto &[key, rows] : children.largeKeys) {
        sizes.largeKeys.try_emplace(key, sizes.mostOfSmallKeys);
    }
    for (auto &[key, documents] : sizes.largeKeys) {
        documents += documentsOf(children.mostOf(key));
    }
    sizes.mostOfSmallKeys += documentsOf(children.mostOfSmallKeys);
}

class CascadeSizer
{
public:
    CascadeSizer(const std::shared_ptr<const JoinPlan> &plan, const StatisticsBook &statistics,
                 const ChildCounter &countChildren)
        : m_plan(plan)
        , m_statistics(statistics)
        , m_countChildren(countChildren)
    {}

    std::optional<KeySizes> sizesOf(const CascadeSource &source)
    {
        // A cascade that comes back to its own table finds this entry still unset, and so has no bound.
        const auto [known, isNew] = m_sizes.try_emplace(&source);
        if (isNew) {
            known->second = count(source);
        }
        return known->second;
    }

private:
    std::optional<KeySizes> count(const CascadeSource &source)
    {
        KeySizes sizes;
        for (const CascadeSource::Target &target : source.targets) {
            const std::optional<qint64> own = documentsOfRow(source, target);
            const std::optional<qint64> further = cascadeOfRow(target.table);
            if (own == 0 && further == 0) {
                continue;
            }
            const std::optional<KeySizes> children = own && further ? m_countChildren(target) : std::nullopt;
            if (!children || !own || !further) {
                return std::nullopt;
            }
            addChildren(sizes, *children, *own + *further);
        }
        return sizes;
    }

    /// The most documents that a row of the target is in, and its row of the source is not.
    std::optional<qint64> documentsOfRow(const CascadeSource &source, const CascadeSource::Target &target) const
    {
        const std::vector<int> sourceRoles = m_plan->rolesOf(source.table.database, source.table.name);
        qint64 documents = 0;
        for (const int role : m_plan->rolesOf(target.table.database, target.table.name)) {
            const Role &join = m_plan->pipeline.roles[role];
            if (std::ranges::count(sourceRoles, join.parent) > 0 && m_plan->roles[role].key == target.columns
                && join.foreignKey == target.referencedColumns) {
                continue; // A child table of the source.
            }
            const std::optional<KeySizes> sizes = m_statistics.of(m_plan, role)->sizes;
            if (m_plan->roles[role].hasOneDocumentPerKey) {
                ++documents;
            } else if (sizes) {
                documents += sizes->mostOfAnyKey();
            } else {
                return std::nullopt;
            }
        }
        return documents;
    }

    std::optional<qint64> cascadeOfRow(const TableSchema &table)
    {
        const auto source = std::ranges::find_if(
            m_plan->cascades, [&](const CascadeSource &known) { return known.table.quoted() == table.quoted(); });
        if (source == m_plan->cascades.end()) {
            return 0;
        }
        const std::optional<KeySizes> sizes = sizesOf(*source);
        return sizes ? std::optional(sizes->mostOfAnyKey()) : std::nullopt;
    }

    const std::shared_ptr<const JoinPlan> &m_plan;
    const StatisticsBook &m_statistics;
    const ChildCounter &m_countChildren;
    std::map<const CascadeSource *, std::optional<KeySizes>> m_sizes;
};

} // namespace

std::vector<std::optional<KeySizes>> sizeCascades(const std::shared_ptr<const JoinPlan> &plan,
                                                  const StatisticsBook &statistics, const ChildCounter &countChildren)
{
    CascadeSizer sizer(plan, statistics, countChildren);
    std::vector<std::optional<KeySizes>> sizes;
    std::ranges::transform(plan->cascades, std::back_inserter(sizes),
                           [&](const CascadeSource &source) { return sizer.sizesOf(source); });
    return sizes;
}

} // namespace joinwatch
