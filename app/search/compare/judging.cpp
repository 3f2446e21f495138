#include "app/search/compare/judging.h"

#include "app/search/compare/child_objects.h"

namespace joinwatch::compare {
namespace {

Likeness enoughFor(const FieldFit &fit, Rigour rigour)
{
    return rigour == Rigour::Audit && !fit.isLoose() ? Likeness::Same : Likeness::Alike;
}

/// Whether the sync surely makes a document of these rows. It may have inner joins and filters that the pipeline lacks.
bool mustHaveDocument(const Layout &layout, const FieldMap &fields, const JoinedRow &rows, Rigour rigour)
{
    for (int role = 0; role < std::ssize(rows); ++role) {
        const bool mayBeInner = rigour == Rigour::Alarm && !fields.outerJoins.contains(role);
        if (layout[role].decidesExistence ? !rows[role].isPresent()
                                          : mayBeInner && rows[role].state == TableRow::State::Absent) {
            return false;
        }
    }
    return rigour == Rigour::Audit
           || std::ranges::none_of(fields.leftOut, [&rows](const LeftOut &rule) { return rule.covers(rows); });
}

/// The field of a foreign key may be filled from the joined row's own key, and is then empty when that row is absent.
bool pointsAtAbsentRow(const Layout &layout, const JoinedRow &rows, ColumnId column)
{
    for (int role = 1; role < std::ssize(layout); ++role) {
        if (layout[role].parent == column.role && std::ranges::count(layout[role].foreignKey, column.position) > 0
            && !rows[role].isPresent()) {
            return true;
        }
    }
    return false;
}

/// Whether the document is known to show another row of that table, so that its fields say nothing of this one.
bool showsOtherRow(const Layout &layout, const FieldMap &fields, const Document &document, int role, const Key &key)
{
    const TableLayout &table = layout[role];
    for (qsizetype part = 0; part < std::min<qsizetype>(key.size(), std::ssize(table.foreignKey)); ++part) {
        const auto fit = fields.fits.find({table.parent, table.foreignKey[part]});
        if (fit == fields.fits.end() || fit->second.trust == FieldFit::Trust::Named) {
            continue;
        }
        const Scalar value = Scalar::ofColumn(table.columns[table.key[part]].kind, key[part]);
        if (!document.valueOf(fit->second.field).isNull()
            && fit->second.likenessIn(document, value) == Likeness::Different) {
            return true;
        }
    }
    return false;
}

/// The columns of one child table that are right as sets, but whose values the document has in the wrong objects.
void addMixedUp(const Layout &layout, const FieldMap &fields, const JoinedRow &rows, const TableRow &child,
                const Document &document, DocumentState &state)
{
    std::vector<ChildColumn> columns;
    for (const auto &[column, values] : child.byRow) {
        const auto fit = fields.fits.find(column);
        if (fit != fields.fits.end() && isJudgedBy(layout, column, fit->second, Rigour::Audit)
            && rows[column.role].isKnown()
            && std::ranges::count(state.differing, column) + std::ranges::count(state.following, column) == 0) {
            columns.push_back({column, &fit->second, enoughFor(fit->second, Rigour::Audit), values});
        }
    }
    for (const ColumnId column : mixedUpIn(document, columns)) {
        state.differing.push_back(column);
        state.mixedUp.push_back(column);
        state.outcome = DocumentState::Outcome::Stale;
    }
}

/// The values that a column is known to have had on either side of one change.
struct ColumnHistory
{
    std::vector<Scalar> earlier;
    std::vector<Scalar> later;  ///< The change's own, and the row's present one, among them.
    bool knowsOldValue = false; ///< The one that the change replaced.
    bool keepsOwnValue = false; ///< The row still has the value that the change gave it.
};

const RowChange::Column *loggedIn(const RowChange &change, const QString &name)
{
    const auto found = std::ranges::find(change.columns, name, &RowChange::Column::name);
    return found == change.columns.end() ? nullptr : &*found;
}

/// An inserted or deleted secondary row is a change from or to NULL in all its columns.
ColumnHistory historyOf(const TableLayout::Column &column, int position, const RowChange &change, const TableRow &row,
                        const ChangeLog &log)
{
    const auto valueOf = [&column](const std::optional<QString> &text) {
        return Scalar::ofColumn(column.kind, text);
    };
    const RowChange::Column *logged = loggedIn(change, column.name);
    ColumnHistory history;
    if (change.kind == RowChange::Kind::Insert || (logged && logged->hasBefore)) {
        history.earlier.push_back(logged ? valueOf(logged->before) : Scalar());
        history.knowsOldValue = true;
    }
    if (logged || change.kind == RowChange::Kind::Delete) {
        history.later.push_back(logged ? valueOf(logged->after) : Scalar());
        history.keepsOwnValue = row.isKnown() && row.valueAt(position).likenessTo(history.later[0]) == Likeness::Same;
    }
    if (row.isKnown()) {
        history.later.push_back(row.valueAt(position));
    }
    for (const RowChange *other : log.changesOf(change.role, change.key)) {
        const RowChange::Column *values = loggedIn(*other, column.name);
        if (values && other->committed != change.committed) {
            std::vector<Scalar> &side = other->committed < change.committed ? history.earlier : history.later;
            side.push_back(valueOf(values->after));
            if (values->hasBefore) {
                side.push_back(valueOf(values->before));
            }
        }
    }
    return history;
}

enum class Shows { Nothing, LaterValue, OldValue, OtherValue };

Shows whatItShows(const Document &document, const FieldFit &fit, const ColumnHistory &history)
{
    const auto likenessTo = [&](const std::vector<Scalar> &values) {
        Likeness best = Likeness::Different;
        for (const Scalar &value : values) {
            best = std::max(best, fit.likenessIn(document, value));
        }
        return best;
    };
    const Likeness earlier = likenessTo(history.earlier);
    const Likeness later = likenessTo(history.later);
    const Likeness enough = fit.isRewritten ? Likeness::Alike : Likeness::Same;
    if (earlier != later && std::max(earlier, later) >= enough) {
        return later > earlier ? Shows::LaterValue : Shows::OldValue;
    }
    return later == Likeness::Different && history.keepsOwnValue ? Shows::OtherValue : Shows::Nothing;
}

ArrivalState judgeByValues(const Layout &layout, const FieldMap &fields, const ChangeLog &log, const RowChange &change,
                           const Sighting &sighting)
{
    bool hasArrived = false;
    bool isWaiting = false;
    ArrivalState state;
    for (const auto &[id, fit] : fields.fits) {
        const TableLayout::Column &column = layout[id.role].columns[id.position];
        const bool isChanged = change.kind == RowChange::Kind::Update ? loggedIn(change, column.name) != nullptr
                                                                      : fit.trust != FieldFit::Trust::Named;
        if (id.role != change.role || !isChanged) {
            continue;
        }
        const ColumnHistory history = historyOf(column, id.position, change, sighting.rows[change.role], log);
        for (const Document *document : sighting.documents) {
            if (showsOtherRow(layout, fields, *document, change.role, change.key)) {
                continue;
            }
            const Shows shows = whatItShows(*document, fit, history);
            hasArrived |= shows == Shows::LaterValue;
            // A field that the sync may compute is surely behind only if it holds an old value, or any of a row that is
            // gone.
            const bool isSure = fit.trust == FieldFit::Trust::Exact
                                || (change.kind == RowChange::Kind::Delete && !history.knowsOldValue);
            isWaiting |= shows == Shows::OldValue || (shows == Shows::OtherValue && isSure);
            if (shows == Shows::OldValue) {
                state.holdingOldValues.push_back(id);
            } else if (shows == Shows::LaterValue) {
                state.holdingLaterValues.push_back(id);
            } else if (shows == Shows::OtherValue && fit.trust == FieldFit::Trust::Doubtful && !history.knowsOldValue) {
                state.holdingOtherValues.push_back(id);
            }
        }
    }
    state.arrival = isWaiting ? Arrival::Waiting : hasArrived ? Arrival::Arrived : Arrival::Unclear;
    return state;
}

/// Such a row may be without a document because its insert has not arrived either.
bool wasLatelyInserted(const RowChange &change, const ChangeLog &log)
{
    return std::ranges::any_of(log.changesOf(change.role, change.key), [&](const RowChange *other) {
        return other->kind == RowChange::Kind::Insert && other->committed <= change.committed;
    });
}

} // namespace

bool isJudgedBy(const Layout &layout, ColumnId column, const FieldFit &fit, Rigour rigour)
{
    const bool isBeyondQuestion =
        fit.differing == 0 || !layout[column.role].columns[column.position].statedField.isEmpty();
    return fit.trust != FieldFit::Trust::Named || (rigour == Rigour::Audit && isBeyondQuestion);
}

DocumentState judgeDocument(const Layout &layout, const FieldMap &fields, const JoinedRow &rows,
                            const Document *document, Rigour rigour)
{
    using enum DocumentState::Outcome;
    if (!rows.front().isPresent()) {
        return {!rows.front().isKnown() ? Unknown : document ? Extra : Same};
    }
    if (!document) {
        return {mustHaveDocument(layout, fields, rows, rigour) ? Missing : Unknown};
    }

    DocumentState state;
    for (const auto &[column, fit] : fields.fits) {
        if (!isJudgedBy(layout, column, fit, rigour)) {
            continue;
        }
        if (!rows[column.role].isKnown()) {
            state.isPartial = true;
            continue;
        }
        if (fit.likenessIn(*document, rows[column.role].valueAt(column.position)) >= enoughFor(fit, rigour)
            || (document->valueOf(fit.field).isNull() && pointsAtAbsentRow(layout, rows, column))) {
            continue;
        }
        // Where the document still shows another row, the change that it lacks is that of the table above.
        bool isRelinked = false;
        for (int role = column.role; role > 0; role = layout[role].parent) {
            isRelinked |= showsOtherRow(layout, fields, *document, role, rows[role].key);
        }
        (isRelinked ? state.following : state.differing).push_back(column);
        state.outcome = Stale;
    }
    for (const TableRow &row : rows) {
        if (rigour == Rigour::Audit && !row.byRow.empty()) {
            addMixedUp(layout, fields, rows, row, *document, state);
        }
    }
    return state;
}

ArrivalState judgeArrival(const Layout &layout, const FieldMap &fields, const ChangeLog &log, const RowChange &change,
                          const Sighting &sighting)
{
    const bool hasDocument = !sighting.documents.empty();
    if (change.role > 0 || (change.kind == RowChange::Kind::Update && hasDocument)) {
        return judgeByValues(layout, fields, log, change, sighting);
    }
    if (change.kind != RowChange::Kind::Delete) {
        return {hasDocument                                                      ? Arrival::Arrived
                : mustHaveDocument(layout, fields, sighting.rows, Rigour::Alarm) ? Arrival::Waiting
                                                                                 : Arrival::Unclear};
    }
    if (hasDocument) {
        return {sighting.rows.front().state == TableRow::State::Absent ? Arrival::Waiting : Arrival::Unclear};
    }
    return {wasLatelyInserted(change, log) ? Arrival::Unclear : Arrival::Arrived};
}

ArrivalState judgeArrivalInSet(const Layout &layout, const FieldMap &fields, const ChangeLog &log,
                               const RowChange &change, const JoinedRow &rows, const Document &document)
{
    const TableLayout &table = layout[change.role];
    bool movesRows = change.kind != RowChange::Kind::Update;
    bool showsChange = false;
    ArrivalState state;
    for (const RowChange::Column &logged : change.columns) {
        const ColumnId id{change.role, table.positionOf(logged.name)};
        if (id.position < 0 || !rows[change.role].isKnown()) {
            continue;
        }
        movesRows |= table.columns[id.position].isLink;
        const auto fit = fields.fits.find(id);
        if (fit == fields.fits.end() || fit->second.trust == FieldFit::Trust::Named) {
            continue;
        }
        // Only a value that the set has gained or lost by the change can show it.
        const Scalar &now = rows[change.role].valueAt(id.position);
        const Scalar &held = document.valueOf(fit->second.field);
        const Scalar before = Scalar::ofColumn(logged.kind, logged.before);
        const Scalar after = Scalar::ofColumn(logged.kind, logged.after);
        const bool isGained = !after.isNull() && now.holds(after);
        const bool isLost = !before.isNull() && !now.holds(before);
        if (fit->second.likenessIn(document, now) != Likeness::Different) {
            showsChange |= isGained || isLost;
        } else if (isLost && held.holds(before)) {
            state.holdingOldValues.push_back(id);
            state.arrival = Arrival::Waiting;
        } else if (isGained && !held.holds(after) && fit->second.trust == FieldFit::Trust::Exact) {
            state.arrival = Arrival::Waiting;
        }
    }
    if (state.arrival == Arrival::Waiting || !movesRows) {
        state.arrival = state.arrival == Arrival::Unclear && showsChange ? Arrival::Arrived : state.arrival;
        return state;
    }

    // A link has no field of its own. It shows in the sets of the tables below, as do later changes of the same key.
    const DocumentState whole = judgeDocument(layout, fields, rows, &document);
    const auto isBelow = [&](ColumnId column) {
        return isAtOrBelow(layout, column.role, change.role);
    };
    const bool isShown = std::ranges::any_of(fields.fits, [&](const auto &fit) {
        return isBelow(fit.first) && fit.second.trust != FieldFit::Trust::Named && rows[fit.first.role].isKnown();
    });
    const bool isLatest = std::ranges::none_of(log.changesOf(change.role, change.key), [&](const RowChange *other) {
        return other->committed > change.committed;
    });
    if (isShown && whole.outcome != DocumentState::Outcome::Extra && std::ranges::none_of(whole.differing, isBelow)) {
        state.arrival = Arrival::Arrived;
    } else if (isLatest && std::ranges::any_of(whole.differing, [&](ColumnId column) {
                   return isBelow(column) && fields.fits.at(column).trust == FieldFit::Trust::Exact;
               })) {
        state.arrival = Arrival::Waiting;
    }
    return state;
}

} // namespace joinwatch::compare
