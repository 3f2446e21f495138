#include "app/search/compare/judging.h"

namespace joinwatch::compare {
namespace {

/// Whether the sync surely makes a document of these rows.
bool mustHaveDocument(const FieldMap &fields, const JoinedRow &rows)
{
    for (int role = 1; role < std::ssize(rows); ++role) {
        if (rows[role].state == TableRow::State::Absent && !fields.outerJoins.contains(role)) {
            return false;
        }
    }
    return rows.front().isPresent();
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
        if (!document.fields.value(fit->second.field).isNull()
            && fit->second.likenessIn(document, value) == Likeness::Different) {
            return true;
        }
    }
    return false;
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
    // A field that the sync may compute is behind only if it holds an old value. A minimal row image has none to show.
    const bool isTrusted =
        fit.trust == FieldFit::Trust::Exact || (fit.trust == FieldFit::Trust::Doubtful && !history.knowsOldValue);
    return later == Likeness::Different && history.keepsOwnValue && isTrusted ? Shows::OtherValue : Shows::Nothing;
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
            isWaiting |= shows == Shows::OldValue || shows == Shows::OtherValue;
            if (shows == Shows::OldValue) {
                state.holdingOldValues.push_back(id);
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

DocumentState judgeDocument(const Layout &layout, const FieldMap &fields, const JoinedRow &rows,
                            const Document *document)
{
    using enum DocumentState::Outcome;
    if (!rows.front().isPresent()) {
        return {!rows.front().isKnown() ? Unknown : document ? Extra : Same};
    }
    if (!document) {
        return {mustHaveDocument(fields, rows) ? Missing : Unknown};
    }

    // Where the document still shows another row, the change that it lacks is that of the table above.
    std::vector<bool> isComparable;
    for (int role = 0; role < std::ssize(layout); ++role) {
        const bool isLinked =
            role == 0
            || (isComparable[layout[role].parent] && !showsOtherRow(layout, fields, *document, role, rows[role].key));
        isComparable.push_back(isLinked && rows[role].isKnown());
    }
    DocumentState state;
    for (const auto &[column, fit] : fields.fits) {
        if (!isComparable[column.role] || fit.trust == FieldFit::Trust::Named
            || (document->fields.value(fit.field).isNull() && pointsAtAbsentRow(layout, rows, column))) {
            continue;
        }
        if (fit.likenessIn(*document, rows[column.role].valueAt(column.position)) == Likeness::Different) {
            state.outcome = Stale;
            state.differing.push_back(column);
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
        return {hasDocument                               ? Arrival::Arrived
                : mustHaveDocument(fields, sighting.rows) ? Arrival::Waiting
                                                          : Arrival::Unclear};
    }
    if (hasDocument) {
        return {sighting.rows.front().state == TableRow::State::Absent ? Arrival::Waiting : Arrival::Unclear};
    }
    return {wasLatelyInserted(change, log) ? Arrival::Unclear : Arrival::Arrived};
}

} // namespace joinwatch::compare
