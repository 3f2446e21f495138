#include "app/binlog/column_binding.h"

#include "models/core/text.h"

namespace joinwatch {
namespace {

bool hasSameShape(const ColumnSchema &column, const LoggedColumn &logged)
{
    static const std::pair<QByteArray, LoggedType> integers[] = {{"tinyint", LoggedType::Tiny},
                                                                 {"smallint", LoggedType::Short},
                                                                 {"mediumint", LoggedType::Int24},
                                                                 {"int", LoggedType::Long},
                                                                 {"bigint", LoggedType::LongLong}};
    const auto *integer = std::ranges::find(integers, column.type, &std::pair<QByteArray, LoggedType>::first);
    return column.isUnreadable()
           || (isLoggedAs(column, logged.type) && column.isNullable == logged.isNullable
               && (integer == std::end(integers) || integer->second == logged.type));
}

/// Finds each of `few` items among `many`, keeping their order, as early or as late as they fit. Empty if they do not.
std::vector<int> fitInOrder(int few, int many, bool asLate, const auto &fits)
{
    std::vector<int> places(few);
    const int step = asLate ? -1 : 1;
    int place = asLate ? many - 1 : 0;
    for (int item = asLate ? few - 1 : 0; item >= 0 && item < few; item += step, place += step) {
        while (place >= 0 && place < many && !fits(item, place)) {
            place += step;
        }
        if (place < 0 || place == many) {
            return {};
        }
        places[item] = place;
    }
    return places;
}

} // namespace

ColumnBinding::ColumnBinding(const TableLayout &layout, const TableSchema &schema)
    : m_layout(layout)
    , m_schema(schema)
    , m_positions(schema.columns.size(), -1)
    , m_isOnlyPlace(schema.columns.size())
{
    if (!layout.names.isEmpty()) {
        placeByName();
    } else {
        placeInOrder();
        placeByShape();
    }
    for (size_t today = 0; today < m_positions.size(); ++today) {
        const LoggedType type = m_positions[today] < 0 ? LoggedType::Null : layout.columns[m_positions[today]].type;
        const bool isOldFormat =
            type == LoggedType::OldDateTime || type == LoggedType::OldTimestamp || type == LoggedType::OldTime;
        if (isOldFormat && schema.columns[today].fractionDigits > 0) {
            throw DamagedLog(Text::tr("the column %1 is in MariaDB 5.3's time format, whose size is not logged")
                                 .arg(schema.columns[today].name));
        }
    }
}

void ColumnBinding::placeByName()
{
    for (int position = 0; position < m_layout.names.size(); ++position) {
        const int today = m_schema.positionOf(m_layout.names[position]);
        if (today >= 0 && isLoggedAs(m_schema.columns[today], m_layout.columns[position].type)) {
            m_positions[today] = position;
        }
    }
}

/// Places are trusted as far as the types agree. Hidden columns, such as those of functional indexes and the row id
/// that RDS adds, come last and so do no harm.
void ColumnBinding::placeInOrder()
{
    const auto common = static_cast<int>(std::min(m_layout.columns.size(), m_schema.columns.size()));
    for (int position = 0; position < common; ++position) {
        const ColumnSchema &column = m_schema.columns[position];
        if (!column.isUnreadable() && !isLoggedAs(column, m_layout.columns[position].type)) {
            break;
        }
        m_positions[position] = position;
    }
}

/// Where columns have been added or dropped since, the types often leave only one place for each of the others.
void ColumnBinding::placeByShape()
{
    const auto logged = static_cast<int>(m_layout.columns.size());
    const auto today = static_cast<int>(m_schema.columns.size());
    if (logged == today) {
        return;
    }
    const bool hasGrown = logged < today;
    const auto fits = [&](int item, int place) {
        return hasSameShape(m_schema.columns[hasGrown ? place : item], m_layout.columns[hasGrown ? item : place]);
    };
    const std::vector<int> earliest = fitInOrder(std::min(logged, today), std::max(logged, today), false, fits);
    const std::vector<int> latest = fitInOrder(std::min(logged, today), std::max(logged, today), true, fits);
    if (earliest.empty()) {
        return;
    }
    std::ranges::fill(m_positions, -1);
    for (int item = 0; item < std::ssize(earliest); ++item) {
        const int column = hasGrown ? earliest[item] : item;
        m_positions[column] = hasGrown ? item : earliest[item];
        m_isOnlyPlace[column] = earliest[item] == latest[item];
    }
}

int ColumnBinding::positionOf(const QString &column) const
{
    const int today = m_schema.positionOf(column);
    return today < 0 ? -1 : m_positions[today];
}

Placement ColumnBinding::placementOf(const QStringList &columns) const
{
    if (!m_layout.names.isEmpty()) {
        return Placement::Named;
    }
    const bool isSameCount = m_layout.columns.size() == m_schema.columns.size();
    Placement placement = isSameCount ? Placement::SameShape : Placement::Leading;
    for (const QString &column : columns) {
        const int today = m_schema.positionOf(column);
        const int position = positionOf(column);
        const bool fits = position >= 0 && hasSameShape(m_schema.columns[today], m_layout.columns[position]);
        if (!fits || (!isSameCount && !m_isOnlyPlace[today])) {
            return Placement::Guessed;
        }
        placement = position == today ? placement : Placement::Shifted;
    }
    return placement;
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
