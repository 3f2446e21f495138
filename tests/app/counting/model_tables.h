#pragma once

#include "app/mysql/join_plan.h"

#include <QRandomGenerator>

#include <array>
#include <map>

namespace joinwatch::test {

/// The roles of the shop layout. A random layout has as many.
enum ModelRole : quint8 { Items, Sellers, Cities, Links, Tags, Brands, ModelRoleCount };

struct ModelJoin
{
    int parent = -1;
    bool isInner = false;
    bool isOneToMany = false;
    bool refersToParentsId = false; ///< As a child table does. Otherwise rows of the parent share a few keys.
    bool hasUniquePairs = false;    ///< No two rows agree in their key and any one foreign key.
    bool hasTextKey = false;        ///< It compares without regard to case.
};

using ModelLayout = std::array<ModelJoin, ModelRoleCount>;

/// Items link to tags through a table that can hold a pair twice, and brands have text keys.
ModelLayout shopLayout();
ModelLayout randomLayout(QRandomGenerator &random);
std::shared_ptr<const JoinPlan> planOf(const ModelLayout &layout);

struct ModelRow
{
    static constexpr int null = -1;

    bool passes = true;
    /// By join: its own key in its own role's place, and its foreign keys in those of its children.
    std::array<int, ModelRoleCount> keys{};
};

/// Tiny tables, and the brute-force join that says which documents hold a row.
class ModelTables
{
public:
    static constexpr int itemIds = 24;

    ModelTables(const ModelLayout &layout, QRandomGenerator &random);

    int idCount(int role) const;
    int keyCount(int join) const;
    const std::map<int, ModelRow> &rows(int role) const { return m_rows[role]; }
    std::optional<ModelRow> find(int role, int id) const;
    void set(int role, int id, const std::optional<ModelRow> &row);
    /// Unset if the one that was drawn would break a unique index.
    std::optional<ModelRow> randomRow(int role, int id, QRandomGenerator &random) const;

    /// One bit for each item.
    quint32 documentsHolding(int role, int id) const;
    /// How many would hold a row with that key.
    int fanout(int join, int key) const;

private:
    enum class Outcome { Dropped, Without, With };

    /// A row by its id, or else an imagined row with the key, which needs no rows of other tables.
    struct Sought
    {
        int role;
        int id = -1;
        int key = -1;
    };

    Outcome join(int role, int id, const Sought &sought) const;
    quint32 documentsHolding(const Sought &sought) const;

    const ModelLayout *m_layout;
    std::array<std::map<int, ModelRow>, ModelRoleCount> m_rows;
};

} // namespace joinwatch::test
