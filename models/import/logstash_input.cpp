#include "models/core/text.h"
#include "models/import/logstash_syntax.h"
#include "models/import/sync_config.h"
#include "models/sql/lexer.h"

#include <QRegularExpression>
#include <QSet>

#include <algorithm>
#include <span>

namespace joinwatch::importing {
namespace {

using Plugins = std::vector<const LogstashNode *>;

/// What the conditions of later sections can tell an input's events by: its type, tags and added fields.
QSet<QString> marksOf(const LogstashNode &input)
{
    QSet<QString> marks{input[u"type"].text, input[u"tags"].text};
    for (const LogstashNode *list : {&input[u"tags"], &input[u"add_field"]}) {
        for (const LogstashNode &mark : list->children) {
            marks.insert(mark.text);
        }
    }
    marks.remove({});
    return marks;
}

/// Leaves out the branches whose condition names only `foreign` marks.
void collectPlugins(const LogstashNode &section, const QSet<QString> &own, const QSet<QString> &foreign, Plugins &found)
{
    for (const LogstashNode &child : section.children) {
        const QStringList words = child.text.split(u'"');
        const QSet<QString> named(words.begin(), words.end());
        if (child.name != u"if") {
            found.push_back(&child);
        } else if (named.intersects(own) || !named.intersects(foreign)) {
            collectPlugins(child, own, foreign, found);
        }
    }
}

Plugins pluginsOf(const LogstashNode &file, QStringView sectionName, const QSet<QString> &own = {},
                  const QSet<QString> &foreign = {})
{
    Plugins found;
    for (const LogstashNode &section : file.children) {
        if (section.name == sectionName) {
            collectPlugins(section, own, foreign, found);
        }
    }
    return found;
}

/// Only the database is taken from the address, which may hold a login before the host or in the query.
QString databaseIn(const QString &address)
{
    static const QRegularExpression pattern(QStringLiteral(
        R"(\Ajdbc:(?:mysql|mariadb)[\w:]*+//(?:[^?@]*+@)?(?:[\w.${}-]++(?::\d++)?,?)++/([\w-]++)(?:\?|\z))"));
    return pattern.match(address).captured(1);
}

void readStatement(const LogstashNode &input, const FileReader &readFile, SyncConfig &config)
{
    const LogstashNode &path = input[u"statement_filepath"];
    config.sql = input[u"statement"].text;
    config.firstLine = input[u"statement"].line;
    if (!config.sql.isEmpty()) {
        return;
    }
    if (path.text.isEmpty()) {
        throw sql::errorAt(input.line, Text::tr("This jdbc input has neither statement nor statement_filepath."));
    }
    config.sqlFile = path.text;
    config.sql = decodeConfig(readFile(path.text));
    config.notes.append(
        noteAt(path.line, Text::tr("The SQL is in a file of its own. Notes on the SQL give the lines of that file.")));
}

/// "[id]" and "id" are the same field.
QString plainField(const QString &reference)
{
    const bool isEnclosed = reference.count(u'[') == 1 && reference.startsWith(u'[') && reference.endsWith(u']');
    return isEnclosed ? reference.sliced(1).chopped(1) : reference;
}

/// The id in terms of the SELECT's columns. It is often copied to a field such as [@metadata][_id] first.
QString idFromColumns(const QString &id, const Plugins &filters)
{
    QMap<QString, QString> origins;
    for (const LogstashNode *filter : filters) {
        for (const LogstashNode *moves : {&(*filter)[u"copy"], &(*filter)[u"rename"]}) {
            for (const LogstashNode &move : moves->children) {
                origins.insert(plainField(move.text), "%{" + plainField(move.name) + u'}');
            }
        }
        for (const LogstashNode &added : (*filter)[u"add_field"].children) {
            origins.insert(plainField(added.name), added.text);
        }
    }
    static const QRegularExpression reference(QStringLiteral(R"(\A%\{([^}]++)\}\z)"));
    static const QRegularExpression brackets(QStringLiteral(R"(%\{\[([^][{}]++)\]\})"));
    return origins.value(plainField(reference.match(id).captured(1)), id).replace(brackets, QStringLiteral("%{\\1}"));
}

void readOutput(const Plugins &outputs, const Plugins &filters, SyncConfig &config)
{
    const auto found = std::ranges::find_if(outputs, [](const LogstashNode *output) {
        return output->name.endsWith(u"search") || output->name == u"amazon_es";
    });
    if (found == outputs.end()) {
        return;
    }
    const LogstashNode &id = (**found)[u"document_id"];
    config.id = id.text.isEmpty() ? QString() : idFromColumns(id.text, filters);
    config.idLine = id.line;

    const LogstashNode &index = (**found)[u"index"];
    static const QRegularExpression date(QStringLiteral(R"(%\{\+[^{}]*+\})"));
    config.index = QString(index.text).replace(date, QStringLiteral("*"));
    if (config.index.contains(u'{')) {
        config.index.clear();
        config.notes.append(noteAt(index.line, Text::tr("The index is left out, since its name is computed.")));
    }
}

} // namespace

SyncConfig readLogstashInput(const QString &text, const FileReader &readFile)
{
    const LogstashNode file = parseLogstash(text);
    Plugins inputs = pluginsOf(file, u"input");
    inputs.push_back(&file[u"jdbc"]); // Pasted without its section.
    std::erase_if(inputs, [](const LogstashNode *input) { return input->name != u"jdbc"; });
    if (inputs.empty()) {
        throw Error(Text::tr("This Logstash pipeline has no jdbc input."));
    }

    const LogstashNode &input = *inputs.front();
    SyncConfig config{.database = databaseIn(input[u"jdbc_connection_string"].text),
                      .lowersFieldNames = input[u"lowercase_column_names"].text != u"false"};
    readStatement(input, readFile, config);
    for (const LogstashNode &parameter : input[u"parameters"].children) {
        if (parameter.name != u"sql_last_value" && !parameter.text.contains(u"${")) {
            config.parameters.insert(u':' + parameter.name, parameter.text);
        }
    }

    QSet<QString> foreignMarks;
    for (const LogstashNode *other : std::span(inputs).subspan(1)) {
        foreignMarks += marksOf(*other);
        config.notes.append(noteAt(other->line, Text::tr("This jdbc input is left out, since a pipeline describes one. "
                                                         "To import it, put it first.")));
    }
    const Plugins filters = pluginsOf(file, u"filter", marksOf(input), foreignMarks);
    for (const LogstashNode *filter : filters) {
        config.notes.append(noteAt(filter->line, Text::tr("What this filter does to events is left out, so the fields' "
                                                          "names will be learned from the index.")));
    }
    config.reshapesFields = !filters.empty() || !input[u"target"].text.isEmpty();
    readOutput(pluginsOf(file, u"output", marksOf(input), foreignMarks), filters, config);
    return config;
}

} // namespace joinwatch::importing
