#pragma once

#include "app/search/freshness/probe.h"
#include "models/pipeline/pipeline.h"

#include <QSet>

namespace joinwatch {

/// Says where in a document each column is, and refuses to guess. Its errors are reasons for "not measured".
class FieldMap
{
public:
    explicit FieldMap(std::vector<Role> roles);

    void setIndexFields(IndexFields fields) { m_fields = std::move(fields); }
    /// Learns that a table has a column. Columns of one name in two tables cannot both be the field of that name.
    void noteColumn(int role, const QString &column);

    /// The fields that hold a row's key in its documents; none when it is the document id. Throws Error.
    QStringList keyFields(int role, qsizetype keyColumns) const;
    /// Throws Error.
    QString valueField(int role, const RowChange::Column &column) const;

    bool isSynced(int role, const QString &column) const;
    QString labelOf(int role) const { return m_roles[role].label(); }
    int roleCount() const { return static_cast<int>(m_roles.size()); }

private:
    QStringList fieldsOf(int role, const QStringList &columns) const;
    bool areSearchable(const QStringList &fields) const;
    std::optional<int> rivalFor(int role, const QString &column) const;

    std::vector<Role> m_roles;
    std::vector<QSet<QString>> m_columns;
    IndexFields m_fields;
};

} // namespace joinwatch
