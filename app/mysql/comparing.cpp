#include "app/mysql/comparing.h"

#include "app/mysql/connection.h"
#include "models/core/text.h"

#include <QRegularExpression>

namespace joinwatch {
namespace {

using As = Comparing::As;

std::optional<As> naturalComparison(const ColumnSchema &column)
{
    switch (column.kind) {
    case ColumnKind::Integer:
        return As::Integer;
    case ColumnKind::Decimal:
    case ColumnKind::Float:
        return As::Number;
    case ColumnKind::Text:
    case ColumnKind::Enum:
    case ColumnKind::Set:
        return As::Text;
    case ColumnKind::Binary:
        return As::Binary;
    case ColumnKind::DateTime:
    case ColumnKind::Timestamp:
        return As::DateTime;
    case ColumnKind::TimeOfDay:
        return As::TimeOfDay;
    case ColumnKind::Other:
        break;
    }
    return std::nullopt;
}

bool isNumeric(As comparison)
{
    return comparison == As::Integer || comparison == As::Number;
}

Comparing textComparing(Connection &connection, const QByteArray &charset, const QByteArray &collation)
{
    Comparing comparing{.as = As::Text, .charset = charset, .collation = collation};
    const QByteArray test = "SELECT " + convertedSql(comparing, "'a'") + " = " + convertedSql(comparing, "'a '");
    comparing.ignoresTrailingSpaces = connection.value(test) == "1";
    return comparing;
}

/// The server decides which of two collations wins. Where it refuses the mix, the foreign key's is used.
Comparing mixedTextComparing(Connection &connection, const ColumnSchema &foreignKey, const ColumnSchema &key)
{
    QByteArrayList winner{foreignKey.charset, foreignKey.collation};
    if (foreignKey.collation != key.collation) {
        const auto asColumn = [](const ColumnSchema &column) {
            return convertedSql({.as = As::Text, .charset = column.charset, .collation = column.collation}, "'a'");
        };
        try {
            // A variable's collation is as weak as a column's. MySQL keeps that of a COLLATE clause through a subquery.
            connection.execute("SET @a = " + asColumn(foreignKey) + ", @b = " + asColumn(key));
            winner = connection.row("SELECT CHARSET(CONCAT(@a, @b)), COLLATION(CONCAT(@a, @b)), @a = @b");
        } catch (const MysqlError &error) {
            if (error.isConnectionLost()) {
                throw;
            }
        }
    }
    Comparing comparing = textComparing(connection, winner[0], winner[1]);
    comparing.convertsForeignKey = comparing.collation != foreignKey.collation;
    comparing.convertsKey = comparing.collation != key.collation;
    return comparing;
}

/// information_schema spells a character beyond three bytes of UTF-8 as "?", and the log holds only a label's number.
bool mayHaveMisspeltLabel(const ColumnSchema &column)
{
    const bool canHoldAny = column.charset == "utf8mb4" || column.charset.startsWith("utf16")
                            || column.charset == "utf32" || column.charset == "gb18030" || column.charset == "binary";
    return canHoldAny
           && std::ranges::any_of(column.labels, [](const QByteArray &label) { return label.contains('?'); });
}

void requireLabels(Connection &connection, const ColumnSchema &column, const Comparing &comparing, const QString &value)
{
    QByteArrayList labels;
    for (const QByteArray &label : column.labels) {
        labels.append(convertedSql(comparing, quoteText(QString::fromUtf8(label))));
    }
    for (const QString &member : column.kind == ColumnKind::Set ? value.split(u',') : QStringList{value}) {
        const QByteArray isListed = convertedSql(comparing, quoteText(member)) + " IN (" + labels.join(',') + ')';
        if (!member.isEmpty() && connection.value("SELECT " + isListed) != "1") {
            throw Error(Text::tr("The filter compares the column %1 with \"%2\", which is not among its labels as the "
                                 "server lists them: %3.")
                            .arg(column.name, member, QString::fromUtf8(column.labels.join(", "))));
        }
    }
}

} // namespace

Comparing planComparing(Connection &connection, const ColumnSchema &foreignKey, const ColumnSchema &key)
{
    for (const ColumnSchema *column : {&foreignKey, &key}) {
        if (mayHaveMisspeltLabel(*column)) {
            throw Error(
                Text::tr("The column %1 cannot be a join key, because the server lists one of its labels with a "
                         "\"?\", which can stand for any character.")
                    .arg(column->name));
        }
    }
    const std::optional<As> left = naturalComparison(foreignKey);
    const std::optional<As> right = naturalComparison(key);
    if (left && right && foreignKey.type != "float" && key.type != "float") {
        if (left == As::Text && right == As::Text) {
            return mixedTextComparing(connection, foreignKey, key);
        }
        if (left == right) {
            return {.as = *left};
        }
        const bool leftIsText = foreignKey.kind == ColumnKind::Text;
        const bool rightIsText = key.kind == ColumnKind::Text;
        if ((isNumeric(*left) || leftIsText) && (isNumeric(*right) || rightIsText)) {
            return {.as = As::Number, .convertsForeignKey = leftIsText, .convertsKey = rightIsText};
        }
        if ((leftIsText && key.type.endsWith("binary")) || (rightIsText && foreignKey.type.endsWith("binary"))) {
            return {.as = As::Binary, .convertsForeignKey = leftIsText, .convertsKey = rightIsText};
        }
    }
    throw Error(Text::tr("The column %1 (%2) cannot be joined to %3 (%4).")
                    .arg(foreignKey.name, QString::fromUtf8(foreignKey.type), key.name, QString::fromUtf8(key.type)));
}

PlannedCondition planCondition(Connection &connection, const ColumnSchema &column, const Condition &condition)
{
    PlannedCondition planned{.condition = condition};
    if (!condition.value) {
        return planned;
    }
    for (const QString &other : condition.otherValues) {
        planned.alternatives.push_back(planCondition(connection, column, {condition.column, Comparison::Equal, other}));
    }
    const auto unsuitable = [&] {
        return Error(Text::tr("The filter cannot compare the column %1 (%2) with \"%3\" in that way.")
                         .arg(column.name, QString::fromUtf8(column.type), *condition.value));
    };
    const std::optional<As> comparison = naturalComparison(column);
    if (!comparison) {
        throw unsuitable();
    }
    planned.comparing.as = *comparison;
    planned.literal = quoteText(*condition.value);

    if (isNumeric(*comparison)) {
        static const QRegularExpression number(R"(\A-?[0-9]+(\.[0-9]+)?\z)");
        if (!number.match(*condition.value).hasMatch()) {
            throw unsuitable();
        }
        planned.literal = planned.constant = condition.value->toLatin1();
        return planned;
    }
    const bool asksEquality = condition.comparison == Comparison::Equal || condition.comparison == Comparison::NotEqual;
    if ((*comparison == As::Text || *comparison == As::Binary) && !asksEquality) {
        throw unsuitable();
    }

    QByteArray constant = planned.literal;
    if (*comparison == As::Text) {
        planned.comparing = textComparing(connection, column.charset, column.collation);
        planned.literal = convertedSql(planned.comparing, planned.literal);
        if (!column.labels.isEmpty()) {
            requireLabels(connection, column, planned.comparing, *condition.value);
        }
    } else if (*comparison == As::Binary) {
        const bool isAddressOrUuid = column.type == "uuid" || column.type.startsWith("inet");
        constant = isAddressOrUuid ? "UNHEX(HEX(CAST(" + constant + " AS " + column.type + ")))" : constant;
    } else {
        constant = planned.literal = convertedSql(planned.comparing, planned.literal);
        constant = column.kind == ColumnKind::Timestamp ? "UNIX_TIMESTAMP(" + constant + ')' : constant;
    }
    planned.constant = connection.value("SELECT " + constant);
    if (planned.constant.isNull()) {
        throw unsuitable();
    }
    return planned;
}

QByteArray convertedSql(const Comparing &comparing, const QByteArray &value)
{
    switch (comparing.as) {
    case As::Integer:
        break;
    case As::Number:
        return "CAST(" + value + " AS DECIMAL(65, 20))";
    case As::Text:
        return "CONVERT(" + value + " USING " + quoteName(QString::fromUtf8(comparing.charset)) + ") COLLATE "
               + quoteName(QString::fromUtf8(comparing.collation));
    case As::Binary:
        return "CAST(" + value + " AS BINARY)";
    case As::DateTime:
        return "CAST(" + value + " AS DATETIME(6))";
    case As::TimeOfDay:
        return "CAST(" + value + " AS TIME(6))";
    }
    return value;
}

QByteArray canonicalSql(const Comparing &comparing, const QByteArray &value)
{
    switch (comparing.as) {
    case As::Integer:
        return value + " + 0"; // BIT and ZEROFILL columns print otherwise.
    case As::Binary:
        return "HEX(" + value + ')';
    case As::Text: {
        const QByteArray text = convertedSql(comparing, value);
        return "WEIGHT_STRING(" + (comparing.ignoresTrailingSpaces ? "RTRIM(" + text + ')' : text) + ')';
    }
    default:
        return convertedSql(comparing, value);
    }
}

} // namespace joinwatch
