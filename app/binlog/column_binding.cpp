#include "app/binlog/column_binding.h"

#include "models/core/text.h"

namespace joinwatch {

ColumnBinding::ColumnBinding(const TableLayout &layout, const TableSchema &schema)
    : m_layout(layout)
    , m_schema(schema)
{
    // Without names, places are trusted as far as the types agree. Hidden columns, such as those of functional
    // indexes and the row id that RDS adds, come last and so do no harm.
    const auto common = static_cast<int>(std::min(layout.columns.size(), schema.columns.size()));
    for (; m_agreeingColumns < common; ++m_agreeingColumns) {
        const ColumnSchema &column = schema.columns[m_agreeingColumns];
        const LoggedType type = layout.columns[m_agreeingColumns].type;
        if (!isLoggedAs(column, type)) {
            break;
        }
        const bool isOldFormat =
            type == LoggedType::OldDateTime || type == LoggedType::OldTimestamp || type == LoggedType::OldTime;
        if (isOldFormat && column.fractionDigits > 0) {
            throw DamagedLog(
                Text::tr("the column %1 is in MariaDB 5.3's time format, whose size is not logged").arg(column.name));
        }
    }
}

int ColumnBinding::positionOf(const QString &column) const
{
    const int today = m_schema.positionOf(column);
    if (m_layout.names.isEmpty() || today < 0) {
        return today < m_agreeingColumns ? today : -1;
    }
    for (int position = 0; position < m_layout.names.size(); ++position) {
        if (m_layout.names[position].compare(column, Qt::CaseInsensitive) == 0) {
            return isLoggedAs(m_schema.columns[today], m_layout.columns[position].type) ? position : -1;
        }
    }
    return -1;
}

std::vector<int> ColumnBinding::positionsOf(const QStringList &columns) const
{
    std::vector<int> positions;
    std::ranges::transform(columns, std::back_inserter(positions),
                           [this](const QString &column) { return positionOf(column); });
    return positions;
}

ColumnDecoder ColumnBinding::decoderOf(const QString &column) const
{
    const int position = positionOf(column);
    if (position < 0) {
        return {};
    }
    const LoggedColumn &logged = m_layout.columns[position];
    if (logged.type == LoggedType::MariaCompressedBlob || logged.type == LoggedType::MariaCompressedVarChar) {
        return {};
    }
    return {position, logged, m_schema.column(column)};
}

std::vector<ColumnDecoder> ColumnBinding::decodersOf(const QStringList &columns) const
{
    std::vector<ColumnDecoder> decoders;
    std::ranges::transform(columns, std::back_inserter(decoders),
                           [this](const QString &column) { return decoderOf(column); });
    return decoders;
}

} // namespace joinwatch
