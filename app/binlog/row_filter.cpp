#include "app/binlog/row_filter.h"

#include <charconv>

namespace joinwatch {
namespace {

constexpr size_t maxKnownTexts = 4096;

long double numberIn(Bytes text)
{
    long double number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

/// Orders dates and times by their digits, padded to the microsecond.
std::pair<qint64, qint64> temporalOrder(Bytes text)
{
    const size_t point = std::min(text.find('.'), text.size());
    const auto digitsOf = [](Bytes part, int width) {
        quint64 number = 0;
        for (const char character : part) {
            if (character >= '0' && character <= '9') {
                number = number * 10 + (character - '0');
                --width;
            }
        }
        for (; width > 0; --width) {
            number *= 10;
        }
        return static_cast<qint64>(number);
    };
    const bool isDate = text.find('-', 1) != Bytes::npos;
    const qint64 sign = text.starts_with('-') ? -1 : 1;
    return {sign * digitsOf(text.substr(0, point), isDate ? 14 : 0), sign * digitsOf(text.substr(point), 6)};
}

/// Coarser than collations are: texts that differ even after this differ under the column's collation too.
QString coarselyFolded(const QString &text)
{
    static const std::pair<QString, QString> expansions[] = {{"ß", "s"}, {"æ", "a"}, {"œ", "o"}, {"ø", "o"},
                                                             {"đ", "d"}, {"ð", "d"}, {"ł", "l"}, {"ı", "i"}};
    QString folded = text.normalized(QString::NormalizationForm_KD).toCaseFolded();
    for (const auto &[letter, base] : expansions) {
        folded.replace(letter, base);
    }
    constexpr char16_t katakanaToHiragana = u'ァ' - u'ぁ';
    for (QChar &letter : folded) {
        letter = letter >= u'ァ' && letter <= u'ヶ' ? QChar(letter.unicode() - katakanaToHiragana) : letter;
    }
    // Some collations expand letters: ß to ss, ä to ae.
    folded.removeIf([](QChar letter) { return !letter.isLetterOrNumber() || letter == u'e' || letter == u's'; });
    return folded;
}

bool satisfies(std::partial_ordering order, Comparison comparison)
{
    switch (comparison) {
    case Comparison::Equal:
        return std::is_eq(order);
    case Comparison::NotEqual:
        return std::is_neq(order);
    case Comparison::Less:
        return std::is_lt(order);
    case Comparison::LessOrEqual:
        return std::is_lteq(order);
    case Comparison::Greater:
        return std::is_gt(order);
    case Comparison::GreaterOrEqual:
        return std::is_gteq(order);
    }
    return false;
}

} // namespace

RowFilter::RowFilter(std::span<const PlannedCondition> conditions, const ColumnBinding &binding,
                     TextComparer compareOnServer)
    : m_compareOnServer(std::move(compareOnServer))
{
    for (const PlannedCondition &planned : conditions) {
        m_terms.push_back(termOf(planned, binding));
    }
}

RowFilter::Term RowFilter::termOf(const PlannedCondition &planned, const ColumnBinding &binding)
{
    Term term{.planned = &planned,
              .column = binding.decoderOf(planned.condition.column),
              .number = numberIn(planned.constant.constData()),
              .folded = coarselyFolded(QString::fromUtf8(planned.constant))};
    for (const PlannedCondition &alternative : planned.alternatives) {
        term.alternatives.push_back(termOf(alternative, binding));
    }
    return term;
}

bool RowFilter::readsChangedColumn(const RowImage &before, const RowImage &after) const
{
    return std::ranges::any_of(
        m_terms, [&](const Term &term) { return before[term.column.position()] != after[term.column.position()]; });
}

Passes RowFilter::testTerms(const RowImage &row)
{
    Passes result = Passes::Yes;
    for (Term &term : m_terms) {
        const Cell &cell = row[term.column.position()];
        const Condition &condition = term.planned->condition;
        const bool isNull = cell.state == Cell::State::Null;
        if (cell.state == Cell::State::Absent) {
            result = Passes::Unknown;
        } else if (!condition.value) {
            if (isNull != (condition.comparison == Comparison::Equal)) {
                return Passes::No;
            }
        } else if (isNull || !anyHolds(term, term.column.decode(cell.bytes()))) {
            return Passes::No;
        }
    }
    return result;
}

bool RowFilter::anyHolds(Term &term, const Value &value)
{
    return holds(term, value)
           || std::ranges::any_of(term.alternatives, [&](Term &other) { return holds(other, value); });
}

bool RowFilter::holds(Term &term, const Value &value)
{
    const Comparison comparison = term.planned->condition.comparison;
    const Bytes constant(term.planned->constant.constData(), term.planned->constant.size());
    switch (value.form) {
    case Value::Form::Integer:
        return satisfies(static_cast<long double>(value.integer) <=> term.number, comparison);
    case Value::Form::LargeUnsigned:
        return satisfies(static_cast<long double>(static_cast<quint64>(value.integer)) <=> term.number, comparison);
    case Value::Form::Number:
        if (term.column.schema().type == "float") {
            // MySQL widens a FLOAT before it compares, so a stored 0.1 is greater than the constant 0.1.
            const auto widened = static_cast<double>(static_cast<float>(numberIn(value.text)));
            return satisfies(widened <=> static_cast<double>(term.number), comparison);
        }
        [[fallthrough]];
    case Value::Form::UnixTime:
        return satisfies(numberIn(value.text) <=> term.number, comparison);
    case Value::Form::Temporal:
        return satisfies(temporalOrder(value.text) <=> temporalOrder(constant), comparison);
    case Value::Form::Binary:
        return satisfies(value.text <=> constant, comparison);
    case Value::Form::Text:
        return equalsText(term, value) == (comparison == Comparison::Equal);
    }
    return false;
}

bool RowFilter::equalsText(Term &term, const Value &value)
{
    const absl::string_view text(value.text.data(), value.text.size());
    if (const auto known = term.knownTexts.find(text); known != term.knownTexts.end()) {
        return known->second;
    }
    // Only the server knows its collations, but it need not be asked about texts that are plainly different.
    const std::optional<QString> printed = value.printed();
    const bool mayBeEqual = !printed || coarselyFolded(*printed) == term.folded;
    const bool isEqual =
        mayBeEqual && (printed == term.planned->condition.value || m_compareOnServer(value, *term.planned));
    if (term.knownTexts.size() == maxKnownTexts) {
        term.knownTexts.clear();
    }
    term.knownTexts.emplace(text, isEqual);
    return isEqual;
}

} // namespace joinwatch
