#pragma once

#include "app/binlog/byte_reader.h"

#include <optional>
#include <string>
#include <vector>

namespace joinwatch {

/// A column's value, freed from the way its table stores it.
struct Value
{
    enum class Form : char {
        Integer,
        LargeUnsigned, ///< Above the signed range; `integer` holds its bits.
        Number,        ///< "-12.50"
        Temporal,      ///< "2027-01-02 03:04:05.678" or "-101:00:00"
        UnixTime,      ///< "1798859045.678"
        Binary,
        Text,
    };

    Form form = Form::Integer;
    qint64 integer = 0;
    Bytes text;
    Bytes charset;

    static Value ofUnsigned(quint64 number);
    /// From the digits in a query's result.
    static Value ofDigits(Bytes digits);

    bool isInteger() const { return form == Form::Integer || form == Form::LargeUnsigned; }
    /// Numbers and hexadecimal strings only, so no content can escape it.
    QByteArray sqlLiteral() const;
    /// As MySQL prints it, with TIMESTAMPs in UTC. Unset for bytes that are not text.
    std::optional<QString> printed() const;
};

/// A key is the values of its columns, packed into one string. Equal integers pack alike, whatever their width.
void appendKeyPart(std::string &key, const Value &value);
/// The values are views into the key.
std::vector<Value> keyParts(Bytes key);
/// "42", or "(7, north)" for a composite key.
QString describeKey(Bytes key);

} // namespace joinwatch
