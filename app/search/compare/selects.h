#pragma once

#include "app/mysql/catalog.h"

#include <functional>
#include <span>
#include <string_view>

namespace joinwatch {
class Connection;
}

namespace joinwatch::compare {

/// Longer than any key, and than any value that the binlog's samples hold.
constexpr qsizetype longestSampledText = 1025;

/// Small SELECTs of any shape, sent as one statement so that they cost one round trip together.
class Selects
{
public:
    /// In UTF-8, with no data() for NULL. They last only for the call.
    using Texts = std::span<const std::string_view>;
    using OnRow = std::function<void(Texts)>;

    /// `fields` are read as text. `rest` follows FROM.
    void add(QByteArrayList fields, QByteArray rest, OnRow onRow);
    qsizetype count() const { return std::ssize(m_selects); }
    void run(Connection &connection) const;

private:
    struct Select
    {
        QByteArrayList fields;
        QByteArray rest;
        OnRow onRow;
    };

    static void runTogether(Connection &connection, std::span<const Select> selects);

    std::vector<Select> m_selects;
};

// In all of these the table's alias is t0, as in an IndexWalk.

/// The table, held to the index so that no statistics can turn a look-up into a scan.
QByteArray tableByIndexSql(const TableSchema &table, const IndexSchema &index);
QByteArray columnSql(const QString &name);
/// The column as the binlog's samples print it, and bytes in hexadecimal. Text is cut after so many characters.
QByteArray printedSql(const ColumnSchema &column, qsizetype longestText = longestSampledText);
/// The way back from that. Unset for text that is no value of the column.
std::optional<QByteArray> literalOf(const ColumnSchema &column, const QString &printed);
/// A condition that the columns hold one of the keys.
QByteArray hasKeySql(const TableSchema &table, const QStringList &columns, const QList<QStringList> &keys);

} // namespace joinwatch::compare
