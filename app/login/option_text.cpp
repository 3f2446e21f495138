#include "app/login/option_text.h"

#include "app/files.h"
#include "models/core/error.h"
#include "models/core/text.h"

#include <QDir>
#include <QMap>

#include <optional>

namespace joinwatch {
namespace {

constexpr qint64 largestOptionFile = 1 << 20;
constexpr int deepestInclude = 10;

bool isQuote(QChar character)
{
    return character == u'"' || character == u'\'';
}

/// A # starts a comment anywhere but between quotes.
QString withoutEndComment(const QString &line)
{
    QChar openQuote;
    for (qsizetype index = 0; index < line.size(); ++index) {
        const QChar character = line[index];
        if (openQuote.isNull() && character == u'#') {
            return line.left(index);
        }
        if (openQuote.isNull()) {
            openQuote = isQuote(character) ? character : QChar();
        } else if (character == u'\\') {
            ++index;
        } else if (character == openQuote) {
            openQuote = QChar();
        }
    }
    return line;
}

/// A backslash that starts no escape stays, so that most Windows paths can be written as they are.
QString optionValueOf(QString written)
{
    static const QMap<QChar, QChar> escapes{{u'b', u'\b'}, {u't', u'\t'}, {u'n', u'\n'},  {u'r', u'\r'},
                                            {u's', u' '},  {u'"', u'"'},  {u'\'', u'\''}, {u'\\', u'\\'}};
    if (written.size() > 1 && isQuote(written.front()) && written.front() == written.back()) {
        written = written.mid(1, written.size() - 2);
    }
    QString value;
    for (qsizetype index = 0; index < written.size(); ++index) {
        const bool startsEscape =
            written[index] == u'\\' && index + 1 < written.size() && escapes.contains(written[index + 1]);
        value += startsEscape ? escapes[written[++index]] : written[index];
    }
    return value;
}

QString optionOn(const QString &line)
{
    const QString option = withoutEndComment(line);
    const QString name = option.section(u'=', 0, 0).trimmed();
    return option.contains(u'=') ? name + u'=' + optionValueOf(option.section(u'=', 1).trimmed()) : name;
}

/// The files that an !include or !includedir line names. Nothing if it is neither, or its folder is missing.
std::optional<QStringList> filesIncludedBy(const QString &line)
{
    const QString directive = line.simplified().section(u' ', 0, 0);
    const QString target = line.mid(directive.size()).trimmed();
    if (directive == u"!include" && !target.isEmpty()) {
        return QStringList{target};
    }
    if (directive != u"!includedir" || !QFileInfo(target).isDir()) {
        return std::nullopt;
    }
    QStringList files;
    for (const QFileInfo &file : QDir(target).entryInfoList({"*.cnf", "*.ini"}, QDir::Files, QDir::Name)) {
        files.append(file.filePath());
    }
    return files;
}

QStringList optionsAtDepth(const QString &path, const QStringList &groups, int depth)
{
    const QByteArray content = readFileUpTo(path, largestOptionFile);
    // Notepad may start a file with a byte order mark.
    const QStringList lines = QString::fromUtf8(content).remove(QChar::ByteOrderMark).split(u'\n');
    // A line may hold a password, so only its number is told.
    const auto refusal = [&path](qsizetype index) {
        return Error(
            Text::tr("The option file %1 cannot be understood at line: %2.").arg(path, QString::number(index + 1)));
    };
    if (content.size() > largestOptionFile) {
        throw refusal(lines.size() - 1);
    }

    QStringList options;
    std::optional<QString> group;
    for (qsizetype index = 0; index < lines.size(); ++index) {
        const QString line = lines[index].trimmed();
        if (line.isEmpty() || line.startsWith(u'#') || line.startsWith(u';')) {
            continue;
        }
        if (line.startsWith(u'!')) {
            const std::optional<QStringList> files = filesIncludedBy(line);
            if (!files || depth == deepestInclude) {
                throw refusal(index);
            }
            for (const QString &file : *files) {
                options += optionsAtDepth(file, groups, depth + 1);
            }
        } else if (line.startsWith(u'[') && line.contains(u']')) {
            group = line.mid(1).section(u']', 0, 0).trimmed();
        } else if (!group || line.startsWith(u'[')) {
            throw refusal(index);
        } else if (groups.contains(*group, Qt::CaseInsensitive)) {
            options.append(optionOn(line));
        }
    }
    return options;
}

} // namespace

QStringList optionsInFile(const QString &path, const QStringList &groups)
{
    return optionsAtDepth(path, groups, 0);
}

} // namespace joinwatch
