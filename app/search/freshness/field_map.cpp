#include "app/search/freshness/field_map.h"

#include "models/core/text.h"

#include <algorithm>

namespace joinwatch {
namespace {

bool canHold(FieldType type, ValueKind kind)
{
    switch (type) {
    case FieldType::Number:
        return kind != ValueKind::Text;
    case FieldType::Boolean:
        return kind == ValueKind::Number;
    case FieldType::Date:
        return kind == ValueKind::Temporal;
    case FieldType::Structured:
        return false;
    case FieldType::Keyword:
    case FieldType::Words:
    case FieldType::StoredOnly:
        break;
    }
    return true;
}

} // namespace

FieldMap::FieldMap(std::vector<Role> roles)
    : m_roles(std::move(roles))
    , m_columns(m_roles.size())
{
    for (int role = 0; role < roleCount(); ++role) {
        const Role &stated = m_roles[role];
        for (const QString &column : stated.columns + stated.fields.keys()) {
            noteColumn(role, column);
        }
    }
}

void FieldMap::noteColumn(int role, const QString &column)
{
    if (isSynced(role, column)) {
        m_columns[role].insert(column);
    }
}

bool FieldMap::isSynced(int role, const QString &column) const
{
    const Role &stated = m_roles[role];
    return stated.columns.isEmpty() || stated.columns.contains(column, Qt::CaseInsensitive)
           || stated.fields.contains(column);
}

QStringList FieldMap::keyFields(int role, qsizetype keyColumns) const
{
    const Role &stated = m_roles[role];
    const QStringList ownFields = fieldsOf(role, stated.key);
    const bool isRenamed = ownFields != stated.key;
    if (role == 0) {
        if (keyColumns == 1 && !(isRenamed && areSearchable(ownFields))) {
            return {};
        }
        if (areSearchable(ownFields)) {
            return ownFields;
        }
        throw Error(Text::tr("The key of %1 has several columns, so it is not the document id. Name them in `key`, and "
                             "make them searchable fields.")
                        .arg(stated.label()));
    }

    const QStringList foreignFields = fieldsOf(stated.parent, stated.foreignKey);
    if (areSearchable(foreignFields)) {
        return foreignFields;
    }
    // Nearly every table has an "id", and in a document that is the primary table's.
    const QStringList primaryFields = fieldsOf(0, m_roles.front().key) + QStringList{QStringLiteral("id")};
    const bool isPrimaryKey =
        std::ranges::any_of(ownFields, [&](const QString &f) { return primaryFields.contains(f); });
    if (!isPrimaryKey && areSearchable(ownFields)) {
        return ownFields;
    }
    throw Error(Text::tr("The index has no searchable field %1 by which to find the documents of %2.")
                    .arg(foreignFields.join(QStringLiteral(", ")), stated.label()));
}

QString FieldMap::valueField(int role, const RowChange::Column &column) const
{
    const QString field = m_roles[role].fieldOf(column.name);
    if (!m_fields.contains(field)) {
        throw Error(Text::tr("The index has no field %1 for the column %2 of %3. Name its field in `fields`.")
                        .arg(field, column.name, labelOf(role)));
    }
    if (const std::optional<int> rival = rivalFor(role, column.name)) {
        throw Error(Text::tr("The field %1 may come from %2 rather than from %3. Name each one's field in `fields`.")
                        .arg(field, labelOf(*rival), labelOf(role)));
    }
    if (!canHold(m_fields[field].type, column.kind)) {
        throw Error(Text::tr("The type of the field %1 cannot be compared with the column %2 of %3.")
                        .arg(field, column.name, labelOf(role)));
    }
    return field;
}

QStringList FieldMap::fieldsOf(int role, const QStringList &columns) const
{
    QStringList fields;
    for (const QString &column : columns) {
        fields.append(m_roles[role].fieldOf(column));
    }
    return fields;
}

bool FieldMap::areSearchable(const QStringList &fields) const
{
    return !fields.isEmpty() && std::ranges::all_of(fields, [this](const QString &field) {
        const FieldType type = m_fields.value(field).type;
        return type == FieldType::Number || type == FieldType::Keyword || type == FieldType::Date;
    });
}

std::optional<int> FieldMap::rivalFor(int role, const QString &column) const
{
    // A field that the pipeline names is certain. For the rest, the primary table has the first claim.
    const auto claim = [this](int claimant, const QString &name) {
        const Role &stated = m_roles[claimant];
        return stated.fields.contains(name) ? 2 : claimant == 0 ? 1 : 0;
    };
    const QString field = m_roles[role].fieldOf(column);
    for (int other = 0; other < roleCount(); ++other) {
        const auto isRival = [&](const QString &name) {
            return m_roles[other].fieldOf(name) == field && claim(other, name) >= claim(role, column);
        };
        if (other != role && std::ranges::any_of(m_columns[other], isRival)) {
            return other;
        }
    }
    return std::nullopt;
}

} // namespace joinwatch
