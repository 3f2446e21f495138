#pragma once

#include "models/import/query.h"

namespace joinwatch::importing {

/// A query's tables, hung from one of them by their equalities.
struct JoinTree
{
    struct Node
    {
        int parent = -1; ///< In Query::tables.
        QStringList key;
        QStringList foreignKey;
        std::vector<Condition> filter;
        bool isInner = false;
        bool isOneOfMany = false; ///< A row of the root can have several rows here.
    };

    std::vector<Node> nodes; ///< By Query::tables.
    std::vector<int> order;  ///< The root first, and parents before children. It lacks the tables that nothing joins.
    std::set<const Term *> expressed;
};

JoinTree joinTreeOf(const Query &query, int root);

} // namespace joinwatch::importing
