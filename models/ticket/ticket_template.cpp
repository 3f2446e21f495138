#include "models/ticket/ticket_template.h"

#include "models/core/error.h"
#include "models/core/format.h"

#include <QFile>
#include <QRegularExpression>

namespace joinwatch {
namespace {

QString asText(const QString &value, Markup markup)
{
    // An underscore inside a word is no emphasis, and table names are full of them.
    static const QRegularExpression special(QStringLiteral(R"(([\\`*\[\]<>|~&#$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)))"));
    QString text = onOneLine(value);
    return markup == Markup::Markdown ? text.replace(special, QStringLiteral("\\\\1")) : text;
}

/// Unset when a condition fails or a value is unknown.
std::optional<QString> filled(const QStringList &conditions, const QString &text, const TicketFacts::Values &values,
                              Markup markup)
{
    for (const QString &condition : conditions) {
        const bool isNegated = condition.startsWith(u'!');
        if (values.value(condition.mid(isNegated ? 1 : 0)).isEmpty() != isNegated) {
            return std::nullopt;
        }
    }
    static const QRegularExpression placeholder(QStringLiteral(R"(\{(\w+)\})"));
    QString line;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &match : placeholder.globalMatch(text)) {
        const QString value = values.value(match.captured(1));
        if (value.isEmpty()) {
            return std::nullopt;
        }
        line += text.mid(copied, match.capturedStart() - copied) + asText(value, markup);
        copied = match.capturedEnd();
    }
    return line + text.mid(copied);
}

/// Drops headings with nothing under them and doubled blank lines.
QString laidOut(const QStringList &lines, Markup markup)
{
    static const QRegularExpression blankLines(QStringLiteral("\n{2,}"));
    const QStringList blocks = lines.join(u'\n').split(blankLines, Qt::SkipEmptyParts);
    const auto isSection = [](const QString &block) {
        return block.startsWith(u"## ");
    };
    QString text;
    for (qsizetype index = 0; index < blocks.size(); ++index) {
        const QString block = blocks[index].trimmed();
        if (isSection(block) && (index + 1 == blocks.size() || isSection(blocks[index + 1]))) {
            continue;
        }
        if (markup == Markup::Markdown || !block.startsWith(u'#')) {
            text += block + "\n\n";
        } else {
            text += block.section(u' ', 1) + (isSection(block) ? "\n" : "\n\n");
        }
    }
    return text.trimmed() + u'\n';
}

} // namespace

void TicketFacts::flag(const QString &name, bool holds)
{
    if (holds) {
        values.insert(name, name);
    }
}

TicketTemplate::TicketTemplate(Language language, const QString &name)
{
    load(QStringLiteral("ticket"), language);
    if (name != u"ticket") {
        m_lines.clear();
        load(name, language);
    }
}

QString TicketTemplate::duration(FractionalSeconds length) const
{
    return formatDuration(length, {word("seconds"), word("minutes"), word("hours"), word("days")});
}

void TicketTemplate::load(const QString &name, Language language)
{
    QFile file(":/templates/" + name + (language == Language::Chinese ? ".zh.md" : ".en.md"));
    if (!file.open(QFile::ReadOnly | QFile::Text)) {
        throw Error(file.fileName() + ": " + file.errorString());
    }
    static const QRegularExpression parts(QStringLiteral(R"(^(?:\[([^\]]+)\] )?(.*)$)"));
    const QString wordPrefix = QStringLiteral("word.");
    for (const QString &line : QString::fromUtf8(file.readAll()).split(u'\n')) {
        const QRegularExpressionMatch match = parts.match(line);
        if (match.captured(1).startsWith(wordPrefix)) {
            m_words.insert(match.captured(1).mid(wordPrefix.size()), match.captured(2));
        } else {
            m_lines.push_back({match.captured(1).split(u' ', Qt::SkipEmptyParts), match.captured(2)});
        }
    }
}

QString TicketTemplate::render(const TicketFacts &facts, Markup markup) const
{
    QStringList lines;
    for (auto first = m_lines.begin(); first != m_lines.end();) {
        const QString name = first->conditions.value(0);
        const auto last =
            std::find_if(first, m_lines.end(), [&](const Line &line) { return line.conditions.value(0) != name; });
        const bool isList = facts.lists.contains(name);
        for (const TicketFacts::Values &entry : facts.lists.value(name, {TicketFacts::Values()})) {
            TicketFacts::Values values = facts.values;
            values.insert(entry);
            for (auto line = first; line != last; ++line) {
                if (const auto text = filled(line->conditions.mid(isList ? 1 : 0), line->text, values, markup)) {
                    lines.append(*text);
                }
            }
        }
        first = last;
    }
    return laidOut(lines, markup);
}

} // namespace joinwatch
