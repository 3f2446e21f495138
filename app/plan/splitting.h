#pragma once

#include "app/plan/target.h"
#include "models/plan/price.h"

namespace joinwatch {

/// What pricing has seen of the rows of the changed table.
struct MatchFacts
{
    bool reachesLimit = false;
    bool hasRivalValues = false; ///< A join matches a row twice, with different new values.
};

/// Why chunks could leave the tables otherwise than the statement would, as a sentence. Empty if they could not.
QString whyNotSplit(Connection &connection, const ResolvedStatement &resolved, const MatchFacts &facts);

Splitting splittingOf(const ResolvedStatement &resolved);

/// Those that the statement fires. The server lists them only for an account with the TRIGGER privilege.
QByteArray countTriggersSql(const ResolvedStatement &resolved, const Target &target);

/// Whether its ORDER BY leaves no two rows tied.
bool ordersTotally(const std::vector<sql::Ordering> &orderBy, const TableSchema &table, const QString &label);

} // namespace joinwatch
