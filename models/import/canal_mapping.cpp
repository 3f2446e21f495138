#include "models/core/text.h"
#include "models/import/sync_config.h"
#include "models/sql/lexer.h"

#include <yaml-cpp/yaml.h>

namespace joinwatch::importing {
namespace {

int lineOf(const YAML::Node &node)
{
    return node.Mark().line + 1;
}

QString scalarOf(const YAML::Node &node)
{
    return node && node.IsScalar() ? QString::fromStdString(node.Scalar()) : QString();
}

/// YAML folds the lines of most scalars into one. This puts each token back on its line, by finding its characters in
/// `written`, which is the file from the scalar's start on.
QString withLinesOf(QStringView written, const QString &folded, int firstLine)
{
    constexpr qsizetype widestGap = 200;
    QString unfolded;
    qsizetype read = 0;
    qsizetype found = 0;
    qsizetype counted = 0;
    qsizetype lastEnd = 0;
    for (const sql::Token &token : sql::tokenise(folded, firstLine)) {
        for (; read <= token.span.begin && read < folded.size(); ++read) {
            found += folded[read].isSpace() ? 0 : written.mid(found, widestGap).indexOf(folded[read]) + 1;
        }
        const qsizetype breaks = written.sliced(counted, found - counted).count(u'\n');
        if (token.span.begin > lastEnd || unfolded.isEmpty()) {
            unfolded += u' ' + QString(breaks, u'\n');
            counted = found;
        }
        const QStringView text = QStringView(folded).sliced(token.span.begin, token.span.end - token.span.begin);
        unfolded += text;
        lastEnd = token.span.end;
    }
    return unfolded;
}

SyncConfig configOfMapping(const YAML::Node &mapping, const QByteArray &file)
{
    const YAML::Node select = mapping && mapping.IsMap() ? mapping["sql"] : YAML::Node();
    if (scalarOf(select).isEmpty()) {
        throw Error(Text::tr("This Canal mapping has no sql under esMapping."));
    }
    const QString written = QString::fromUtf8(file.mid(select.Mark().pos));
    SyncConfig config{.sql = withLinesOf(written, scalarOf(select), lineOf(select)),
                      .firstLine = lineOf(select),
                      .index = scalarOf(mapping["_index"])};
    if (config.index.isEmpty()) {
        config.index = scalarOf(mapping["index"]);
    }
    // The column behind `_id` becomes no field. With `pk` the engine makes up the id, and that field names the row.
    for (const char *key : {"pk", "id", "_id"}) {
        if (const QString column = scalarOf(mapping[key]); !column.isEmpty()) {
            config.id = "%{" + column + u'}';
            config.idLine = lineOf(mapping[key]);
            config.unsentColumns = qstrcmp(key, "pk") == 0 ? QStringList() : QStringList{column};
        }
    }
    if (const YAML::Node skips = mapping["skips"]; skips && skips.IsSequence()) {
        for (const YAML::Node &column : skips) {
            config.unsentColumns.append(scalarOf(column));
        }
    }
    if (const YAML::Node relations = mapping["relations"]) {
        config.notes.append(
            noteAt(lineOf(relations), Text::tr("The relations are left out. Parent and child documents share an index, "
                                               "but each kind needs a pipeline of its own.")));
    }
    return config;
}

} // namespace

SyncConfig readCanalMapping(const QString &text)
{
    const QByteArray file = text.toUtf8();
    try {
        const YAML::Node document = YAML::Load(file.toStdString());
        return configOfMapping(document.IsMap() ? document["esMapping"] : YAML::Node(), file);
    } catch (const YAML::Exception &error) {
        // The library's own message can quote the file.
        throw sql::errorAt(std::max(error.mark.line, 0) + 1,
                           Text::tr("This is not valid YAML, or is nested too deeply. Check the indentation and the "
                                    "quotes up to character %1.")
                               .arg(error.mark.column + 1));
    }
}

} // namespace joinwatch::importing
