#include "app/search/freshness/field_value.h"

#include <QDateTime>
#include <QVariant>

#include <cmath>

namespace joinwatch {
namespace {

QString scalarText(const QJsonValue &field)
{
    if (field.isBool()) {
        return QString::number(field.toBool() ? 1 : 0);
    }
    return field.toVariant().toString();
}

bool isSameNumber(const QString &left, const QString &right)
{
    bool leftIsWhole = false;
    bool rightIsWhole = false;
    const qint64 leftWhole = left.toLongLong(&leftIsWhole);
    const qint64 rightWhole = right.toLongLong(&rightIsWhole);
    if (leftIsWhole && rightIsWhole) {
        return leftWhole == rightWhole;
    }

    bool leftIsNumber = false;
    bool rightIsNumber = false;
    const double leftNumber = left.toDouble(&leftIsNumber);
    const double rightNumber = right.toDouble(&rightIsNumber);
    constexpr double floatPrecision = 2e-7;
    return leftIsNumber && rightIsNumber
           && std::abs(leftNumber - rightNumber) <= floatPrecision * std::abs(rightNumber);
}

bool isSameTime(const QString &field, const QString &value)
{
    const std::optional<qint64> exact = epochMillisecondsOf(value);
    if (!exact) {
        return false;
    }
    const Seconds second = std::chrono::floor<Seconds>(Milliseconds(*exact));

    bool isEpochTime = false;
    const qint64 epochTime = field.toLongLong(&isEpochTime);
    if (isEpochTime && epochTime == second.count()) {
        return true;
    }
    const std::optional<qint64> held = isEpochTime ? epochTime : epochMillisecondsOf(field);
    // Microseconds may have been rounded or cut.
    return held && ((*held >= *exact - 1 && *held <= *exact + 1) || *held == Milliseconds(second).count());
}

} // namespace

bool holdsValue(const QJsonValue &field, ValueKind kind, const QString &value)
{
    if (!field.isString() && !field.isDouble() && !field.isBool()) {
        return false;
    }
    const QString text = scalarText(field);
    if (text == value) {
        return true;
    }
    switch (kind) {
    case ValueKind::Number:
        return isSameNumber(text, value);
    case ValueKind::Temporal:
        return isSameTime(text, value);
    case ValueKind::Text:
        break;
    }
    return false;
}

std::optional<qint64> epochMillisecondsOf(const QString &time)
{
    QDateTime parsed = QDateTime::fromString(time, Qt::ISODateWithMs);
    if (parsed.timeSpec() == Qt::LocalTime) {
        parsed.setTimeSpec(Qt::UTC);
    }
    return parsed.isValid() ? std::optional(parsed.toMSecsSinceEpoch()) : std::nullopt;
}

} // namespace joinwatch
