#include "models/import/logstash_syntax.h"

#include "models/core/text.h"
#include "models/sql/parser.h"

#include <algorithm>

namespace joinwatch::importing {
namespace {

class LogstashParser
{
public:
    explicit LogstashParser(QStringView text)
        : m_text(text)
    {}

    LogstashNode file()
    {
        LogstashNode root;
        while (!atEnd()) {
            root.children.push_back(entry(0));
        }
        return root;
    }

private:
    QChar peek() const { return m_offset < m_text.size() ? m_text[m_offset] : QChar(); }

    QChar next()
    {
        m_line += peek() == u'\n' ? 1 : 0;
        return m_text[m_offset++];
    }

    /// Moves past blanks and comments first.
    bool atEnd()
    {
        for (bool inComment = false; m_offset < m_text.size(); next()) {
            inComment = peek() == u'#' || (inComment && peek() != u'\n');
            if (!inComment && !peek().isSpace()) {
                return false;
            }
        }
        return true;
    }

    bool accept(QStringView symbol)
    {
        const bool found = !atEnd() && m_text.sliced(m_offset).startsWith(symbol);
        m_offset += found ? symbol.size() : 0;
        return found;
    }

    Error unexpected(const QString &wanted) const
    {
        return sql::errorAt(m_line, Text::tr("Logstash's syntax needs %1 here.").arg(wanted));
    }

    /// A backslash is an escape only before the quote: Logstash leaves the others to the SQL.
    QString quoted()
    {
        const int firstLine = m_line;
        const QChar quote = next();
        QString value;
        while (m_offset < m_text.size()) {
            const QChar character = next();
            if (character == quote) {
                return value;
            }
            value += character == u'\\' && peek() == quote ? next() : character;
        }
        throw sql::errorAt(firstLine, Text::tr("The quote %1 is not closed.").arg(quote));
    }

    bool atQuote() const { return peek() == u'"' || peek() == u'\''; }

    QString scalar()
    {
        if (!atEnd() && atQuote()) {
            return quoted();
        }
        QString word;
        while (peek().isLetterOrNumber() || QStringView(u"_-.@").contains(peek())) {
            word += next();
        }
        if (word.isEmpty()) {
            throw unexpected(Text::tr("a name, a value or a closing bracket"));
        }
        return word;
    }

    /// Up to and with the brace that opens the branch. Its strings keep their quotes, as double ones.
    QString condition()
    {
        QString text;
        while (!accept(u"{")) {
            if (atEnd()) {
                throw unexpected(QStringLiteral("{"));
            }
            const bool atPattern = peek() == u'/' && text.endsWith(u'~');
            text += atQuote() || atPattern ? QString(u'"' + quoted() + u'"') : QString(next());
        }
        return text;
    }

    void readChildren(LogstashNode &node, QStringView closing, int depth)
    {
        if (depth >= sql::maxNesting) {
            throw sql::errorAt(m_line, Text::tr("This is nested more than %1 deep.").arg(sql::maxNesting));
        }
        while (!accept(closing)) {
            node.children.push_back(closing == u"]" ? value({}, depth + 1) : entry(depth + 1));
            accept(u",");
        }
    }

    LogstashNode value(const QString &name, int depth)
    {
        atEnd();
        LogstashNode node{.name = name, .line = m_line};
        if (accept(u"[")) {
            readChildren(node, u"]", depth);
            return node;
        }
        if (peek() != u'{') {
            node.text = scalar();
        }
        if (accept(u"{")) { // A hash, or a codec's settings.
            readChildren(node, u"}", depth);
        }
        return node;
    }

    LogstashNode entry(int depth)
    {
        LogstashNode node{.name = scalar(), .line = m_line};
        if (accept(u"=>")) {
            return value(node.name, depth);
        }
        if (node.name == u"if" || node.name == u"else") {
            node.name = QStringLiteral("if");
            node.text = condition();
        } else if (!accept(u"{")) {
            throw unexpected(Text::tr("=> or {"));
        }
        readChildren(node, u"}", depth);
        return node;
    }

    const QStringView m_text;
    qsizetype m_offset = 0;
    int m_line = 1;
};

} // namespace

const LogstashNode &LogstashNode::operator[](QStringView childName) const
{
    static const LogstashNode none;
    const auto found =
        std::ranges::find_if(children, [&](const LogstashNode &child) { return child.name == childName; });
    return found == children.end() ? none : *found;
}

LogstashNode parseLogstash(const QString &text)
{
    return LogstashParser(text).file();
}

} // namespace joinwatch::importing
