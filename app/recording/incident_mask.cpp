#include "app/recording/incident_mask.h"

#include "app/recording/block_layout.h"

namespace joinwatch {

IncidentMask::IncidentMask(const Observation &observation)
    : m_messages(observation)
{}

template <typename Value>
void IncidentMask::mask(Value &value)
{
    if constexpr (std::is_same_v<Value, QString>) {
        value = m_messages(value);
    } else if constexpr (layout::Optional<Value>) {
        if (value) {
            mask(*value);
        }
    } else if constexpr (layout::List<Value>) {
        for (auto &element : value) {
            mask(element);
        }
    } else if constexpr (requires { value.statement; }) {
        // SQL has rules of its own, by which a table's name stays even if it is also the user's.
        const QString statement = maskSql(std::exchange(value.statement, {}));
        std::apply([this](auto &...fields) { (this->mask(fields), ...); }, layout::fieldsOf(value));
        value.statement = statement;
    } else if constexpr (requires { layout::fieldsOf(value); }) {
        std::apply([this](auto &...fields) { (this->mask(fields), ...); }, layout::fieldsOf(value));
    }
}

void IncidentMask::mask(Cause &cause)
{
    for (QString &argument : cause.arguments) {
        argument = m_messages(argument);
    }
    if (cause.is({})) {
        return;
    }
    // Only the sentence shows some arguments to be private, such as a name that it puts in quotes.
    const QString worded = describe(cause);
    const QString masked = m_messages(worded);
    for (QString &argument : cause.arguments) {
        if (!argument.isEmpty() && masked.count(argument) < worded.count(argument)) {
            argument = QStringLiteral("?");
        }
    }
}

void IncidentMask::mask(KeyLoad &load)
{
    load.key = m_keys(load.table, load.key);
}

void IncidentMask::mask(std::optional<Author> &author)
{
    author = m_authors(author);
}

void IncidentMask::apply(Update &update)
{
    mask(update);
}

} // namespace joinwatch
