#pragma once

#include "models/timeline/samples.h"

#include <string>

namespace joinwatch::compare {

using ValueKind = RowChange::Column::Kind;

enum class Likeness {
    Different,
    Alike, ///< As a sync may have rewritten it: rounded, cut, in another case or time zone, or without its markup.
    Same,
};

/// The value of a column or a field, compared as people would compare it. It can also be a list: an array, or a
/// column of several rows of a child table. Most values equal each other as text, so it stays in the UTF-8 that
/// both servers send, and is parsed only when needed. That makes it unfit for two threads at once.
class Scalar
{
public:
    /// NULL, or an absent field.
    Scalar() = default;
    /// As MySQL prints it, with no data() for NULL. `isCut` says that only its beginning was read.
    static Scalar ofUtf8(ValueKind kind, std::string_view text, bool isCut = false);
    static Scalar ofColumn(ValueKind kind, const std::optional<QString> &text);
    static Scalar ofBoolean(bool truth);
    /// One that any thread may use.
    static const Scalar &null();

    /// As ofUtf8(), in the memory that this has.
    void assign(ValueKind kind, std::string_view text, bool isCut = false);
    /// Makes this a list, and adds an item to it. A list of nothing but NULLs is NULL.
    void append(const Scalar &item);

    bool isNull() const { return m_isNull; }
    QString text() const { return QString::fromStdString(m_text); }
    /// Whether it is empty, 0 or false.
    bool isDefault() const;
    /// Whether it is text that two unrelated columns would hardly share.
    bool isDistinctive() const;

    /// How well this field shows a column's value. NULL is the same as an absent field, "", 0 and false.
    /// A list is a set, which a field may hold as an array, as JSON text or as text with separators.
    Likeness likenessTo(const Scalar &column) const;
    /// Whether this is a list, in any of those forms, with that item.
    bool holds(const Scalar &item) const;
    /// Whether this field holds an earlier time than the column.
    bool isBefore(const Scalar &column) const;
    /// Orders the forms of one value alike, so that two sets can be compared item by item.
    bool sortsBefore(const Scalar &other) const;

private:
    enum class Form : quint8 { Unread, Words, Whole, Fraction, Time };

    Form form() const;
    bool isNumber() const { return form() == Form::Whole || form() == Form::Fraction; }
    bool isBoolean() const;
    int decimals() const;
    std::optional<Milliseconds> time() const;
    /// A number is read as epoch time, in the unit that brings it closest to `near`.
    std::optional<Milliseconds> timeNear(Milliseconds near) const;
    /// Sorted, and each of them once.
    std::vector<Scalar> itemsBetween(QChar separator, bool withDefaults) const;
    /// Those that may lie between its items.
    QString separators() const;

    Likeness numberLikenessTo(const Scalar &column) const;
    Likeness timeLikenessTo(const Scalar &column) const;
    Likeness setLikenessTo(const Scalar &column) const;

    std::string m_text;
    ValueKind m_kind = ValueKind::Text;
    bool m_isNull : 1 = true;
    bool m_isCut : 1 = false;
    bool m_isTruth : 1 = false;
    bool m_isList : 1 = false;
    bool m_hasNullItem : 1 = false;
    mutable Form m_form = Form::Unread;
    mutable qint64 m_whole = 0; ///< Of a time, the milliseconds since the epoch. Without a zone it is taken as UTC.
    mutable double m_number = 0;
};

} // namespace joinwatch::compare
