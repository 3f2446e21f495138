#pragma once

#include "models/timeline/samples.h"

#include <QJsonValue>

namespace joinwatch::compare {

using ValueKind = RowChange::Column::Kind;

/// Longer text is read from MySQL, and compared, only up to here.
constexpr qsizetype longestComparedText = 1025;

enum class Likeness {
    Different,
    Alike, ///< As a sync may have rewritten it: rounded, cut, in another case or time zone, or without its markup.
    Same,
};

/// The value of a column or a field, parsed once into each form in which people would compare it.
class Scalar
{
public:
    /// NULL, or an absent field.
    Scalar() = default;
    /// As MySQL prints it.
    static Scalar ofColumn(ValueKind kind, const std::optional<QString> &text);
    static Scalar ofField(const QJsonValue &json);

    bool isNull() const { return m_isNull; }
    const QString &text() const { return m_text; }
    /// Whether it is text that two unrelated columns would hardly share.
    bool isDistinctive() const;

    /// How well this field shows a column's value. NULL is the same as an absent field, "", 0 and false.
    Likeness likenessTo(const Scalar &column) const;
    /// Whether this field holds an earlier time than the column.
    bool isBefore(const Scalar &column) const;

private:
    void readNumber();
    Likeness numberLikenessTo(const Scalar &column) const;
    Likeness timeLikenessTo(const Scalar &column) const;
    Likeness textLikenessTo(const Scalar &column) const;
    /// A whole number is read as epoch time, in the unit that brings it closest to `near`.
    std::optional<Milliseconds> timeNear(Milliseconds near) const;

    bool m_isNull = true;
    bool m_isBoolean = false;
    ValueKind m_kind = ValueKind::Text;
    QString m_text;
    QString m_gist; ///< Its letters and digits, in one case and outside markup.
    std::optional<qint64> m_whole;
    std::optional<double> m_number;
    int m_decimals = 0;
    std::optional<Milliseconds> m_time; ///< Since the epoch. Without a zone it is taken as UTC.
};

} // namespace joinwatch::compare
