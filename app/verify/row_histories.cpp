#include "app/verify/row_histories.h"

namespace joinwatch::verify {
namespace {

using compare::ColumnId;

/// A foreign key and the key that it joins often differ in case or padding.
QString historyKey(int role, const compare::Key &key)
{
    QString text{QChar(role)};
    for (const QString &part : key) {
        text += part.trimmed().toCaseFolded() + u'\x1f';
    }
    return text;
}

} // namespace

std::vector<RowHistories::Row> RowHistories::watch(const QSet<compare::RoleKey> &keys, LogPosition until)
{
    std::vector<Row> rows;
    rows.reserve(keys.size());
    for (const auto &[role, key] : keys) {
        History &history = m_histories[historyKey(role, key)];
        history.until = std::max(history.until, until);
        rows.push_back(&history);
    }
    return rows;
}

void RowHistories::add(const ChangeReader::Touch &touch)
{
    for (const compare::Key &key : touch.row.keys) {
        const auto found = m_histories.find(historyKey(touch.row.role, key));
        if (found == m_histories.end()) {
            continue;
        }
        History &history = found->second;
        history.latest = touch.moment.time;
        for (const int position : touch.moment.position < history.until ? touch.columns : std::vector<int>()) {
            history.changes[{touch.row.role, position}] = {touch.moment, touch.row.role, touch.row.kind,
                                                           touch.row.logged};
        }
    }
}

/// Whether the rows of that role are on the way to the column's, or can drop a row that is.
bool RowHistories::leadsTo(int role, ColumnId column) const
{
    return compare::isAtOrBelow(m_layout, column.role, role)
           || (m_layout[role].isInner && leadsTo(m_layout[role].parent, column));
}

bool RowHistories::decides(ColumnId changed, ColumnId column) const
{
    if (changed.position == ChangeReader::wholeRow) {
        return leadsTo(changed.role, column);
    }
    return changed == column || std::ranges::any_of(m_layout[changed.role].children, [&](int child) {
               return leadsTo(child, column) && std::ranges::count(m_layout[child].foreignKey, changed.position) > 0;
           });
}

std::vector<RowHistories::Change> RowHistories::changesBehind(ColumnId column, std::span<const Row> rows) const
{
    std::vector<Change> changes;
    for (const Row row : rows) {
        for (const auto &[changed, change] : row->changes) {
            if (decides(changed, column)) {
                changes.push_back(change);
            }
        }
    }
    return changes;
}

} // namespace joinwatch::verify
