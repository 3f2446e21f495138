#pragma once

#include "models/ticket/ticket.h"

#include <QHash>

namespace joinwatch {

/// What a template is filled with.
struct TicketFacts
{
    using Values = QHash<QString, QString>;

    /// A value that is empty is unknown. One that is not also holds as a condition.
    Values values;
    QHash<QString, std::vector<Values>> lists;

    void flag(const QString &name, bool holds = true);
};

/// The wording of a ticket in one language: Markdown, in which
/// - a line that starts with `[a !b]` is kept only when a holds and b does not;
/// - neighbouring lines whose first condition is a list are repeated for each of its entries;
/// - `{name}` is replaced, and a line with an unknown value is left out, as is a section with no lines;
/// - `[word.name] text` defines a word for use in values.
class TicketTemplate
{
public:
    /// Every template can use the words that the ticket's defines.
    explicit TicketTemplate(Language language, const QString &name = QStringLiteral("ticket"));

    QString word(const QString &name) const { return m_words.value(name); }
    QString duration(FractionalSeconds length) const;
    /// Values stay text in either markup.
    QString render(const TicketFacts &facts, Markup markup) const;

private:
    struct Line
    {
        QStringList conditions;
        QString text;
    };

    void load(const QString &name, Language language);

    QHash<QString, QString> m_words;
    std::vector<Line> m_lines;
};

TicketFacts ticketFactsOf(const Observation &observation, const Analysis &analysis, const Advice &advice,
                          const TicketTemplate &wording, const TicketStyle &style);

} // namespace joinwatch
