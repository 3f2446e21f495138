#pragma once

#include "app/binlog/table_map.h"
#include "app/binlog/value.h"
#include "app/mysql/catalog.h"

namespace joinwatch {

/// Whether a column logged like this can be the column that the schema describes today.
bool isLoggedAs(const ColumnSchema &schema, LoggedType type);

/// Turns the cells of one column into Values. The log gives the layout; only the schema has sign and character set.
class ColumnDecoder
{
public:
    /// For a column that the events lack.
    ColumnDecoder() = default;
    /// The schema must outlive the decoder.
    ColumnDecoder(int position, const LoggedColumn &logged, const ColumnSchema &schema);

    int position() const { return m_position; }
    const ColumnSchema &schema() const { return *m_schema; }

    /// Valid until the next call.
    Value decode(Bytes cell);

private:
    Value decodeInteger(Bytes cell) const;
    Value decodeString(Bytes cell);
    Value decodeLabels(Bytes cell);

    int m_position = -1;
    LoggedColumn m_logged;
    const ColumnSchema *m_schema = nullptr;
    std::string m_text;
};

} // namespace joinwatch
