#pragma once

#include "models/pipeline/pipeline.h"

namespace joinwatch {

/// A join that the user can tick.
struct JoinChoice
{
    enum class Origin { Pipeline, ForeignKey, ColumnName, ByHand };

    Role role; ///< Its `parent` is an index into the choices.
    Origin origin = Origin::Pipeline;
    bool chosen = true;
    bool followsSample = false; ///< It is a guess whose tick the user has not touched.
    QStringList notes;          ///< Of an imported layout, with its primary table. They are saved as comments.
};

/// How many of a few values that should name a row of the other table do.
struct JoinSample
{
    int values = 0;
    int found = 0;

    // Without foreign keys, some rows always point nowhere.
    bool confirms() const { return values > 0 && found * 10 >= values * 9; }
    bool refutes() const { return found * 2 < values; }
};

struct JoinFacts
{
    std::optional<double> ratio; ///< From the server's row estimates. Unset while a table seems empty.
    bool indexed = false;
    QString problem; ///< Why the join does not fit the schema. Then the rest is unknown.
    QStringList key; ///< Also where the pipeline leaves it to the table's primary key.
    JoinSample sample;
};

/// The primary table first, and parents before children. Empty until there is a primary table.
using JoinChoices = std::vector<JoinChoice>;

JoinChoices choicesOf(const std::vector<Role> &roles);

/// Ticking a join also ticks those that lead to it, and unticking it unticks those that go through it.
void choose(JoinChoices &choices, int index, bool chosen);

/// The ticked joins. A new one gets an alias where its table is already there.
std::vector<Role> chosenRoles(const JoinChoices &choices);

/// "sellers.id = items.seller_id". `primaryKey` is that of the joined table, where it is known.
QString equationText(const JoinChoices &choices, int index, const QStringList &primaryKey = {});

} // namespace joinwatch
