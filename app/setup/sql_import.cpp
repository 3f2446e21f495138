#include "app/setup/sql_import.h"

#include "app/files.h"
#include "app/mysql/connection.h"
#include "app/mysql/join_plan.h"
#include "models/core/text.h"
#include "models/import/import_sql.h"
#include "models/pipeline/pipeline_file.h"

#include <QDir>

#include <map>

namespace joinwatch {
namespace {

QString definitionOf(Connection &connection, const TableSchema &view)
{
    const QList<QByteArrayList> rows =
        connection.rows("SELECT VIEW_DEFINITION FROM information_schema.VIEWS WHERE "
                        + patternCondition({view.database, view.name}, "TABLE_SCHEMA", "TABLE_NAME"));
    const QByteArray definition = rows.value(0).value(0);
    if (definition.isEmpty()) {
        throw Error(Text::tr("This account cannot read the definition of the view %1.%2. Import its SELECT from a "
                             "file, or grant SHOW VIEW on it.")
                        .arg(view.database, view.name));
    }
    return QString::fromUtf8(definition);
}

std::optional<importing::KnownTable> lookUpTable(Connection &connection, const TablePattern &name)
{
    const std::vector<TableSchema> found =
        name.hasWildcard() ? std::vector<TableSchema>() : loadTables(connection, name);
    if (found.empty()) {
        return std::nullopt;
    }
    const TableSchema &table = found.front();
    importing::KnownTable known{.database = name.database,
                                .name = table.name,
                                .primaryKey = table.primaryKey,
                                .viewDefinition = table.isView ? definitionOf(connection, table) : QString()};
    for (const ColumnSchema &column : table.columns) {
        if (!column.isUnreadable()) {
            known.columns.append(column.name);
        }
    }
    for (const IndexSchema &index : table.indexes) {
        if (index.isUnique) {
            known.uniqueKeys.append(index.columns);
        }
    }
    return known;
}

/// Why the file could not be watched as it is. Empty if it could.
QString obstacleTo(Connection &connection, const ImportedLayout &layout)
{
    try {
        planJoins(connection, parsePipeline(fileOf(layout), {.fileName = Text::tr("the pipeline")}), true);
        return {};
    } catch (const MysqlError &) {
        throw;
    } catch (const Error &error) {
        return error.message();
    }
}

} // namespace

importing::SyncConfig readSyncConfig(const QByteArray &file, const QString &folder)
{
    const auto readNamedFile = [&folder](QString path) {
        // A configuration is often copied from the sync's machine with its SQL beside it.
        const QString name = path.replace(u'\\', u'/').section(u'/', -1);
        for (const QString &place : {QDir(folder).filePath(path), QDir(folder).filePath(name)}) {
            if (QFileInfo(place).isFile()) {
                return readPipelineText(place);
            }
        }
        throw Error(Text::tr("The file that statement_filepath names is not here. Put %1 in %2, or import that file "
                             "itself.")
                        .arg(name, QDir::toNativeSeparators(folder)));
    };
    return importing::readSyncConfig(importing::decodeConfig(file), readNamedFile);
}

ImportedLayout importConfig(Connection &connection, const importing::SyncConfig &config, const MysqlSettings &mysql)
{
    std::map<std::pair<QString, QString>, std::optional<importing::KnownTable>> tables;
    const auto catalog = [&](const QString &database, const QString &name) {
        const auto [table, isNew] = tables.try_emplace({database, name});
        if (isNew) {
            table->second = lookUpTable(connection, {database, name});
        }
        return table->second;
    };
    ImportedLayout layout = importing::importSql(config, mysql, catalog);
    if (const QString obstacle = obstacleTo(connection, layout); !obstacle.isEmpty()) {
        layout.notes.prepend(Text::tr("This pipeline needs an edit before it can be watched. %1").arg(obstacle));
    }
    return layout;
}

ImportedLayout importView(Connection &connection, const QString &name, const MysqlSettings &mysql)
{
    const Pipeline named{.mysql = mysql, .roles = {{.table = QString(name).remove(u'`')}}};
    const TablePattern view = named.patternOf(0);
    if (view.database.isEmpty()) {
        throw Error(Text::tr("No database is named. Set database in [mysql], or write \"database.view\"."));
    }
    const std::optional<importing::KnownTable> known = lookUpTable(connection, view);
    if (!known || known->viewDefinition.isEmpty()) {
        throw Error(
            Text::tr("There is no view %1.%2, or this account lacks SELECT on it.").arg(view.database, view.table));
    }
    const QByteArray select = "SELECT * FROM " + quoteName(view.database) + '.' + quoteName(view.table);
    ImportedLayout layout = importConfig(connection, {.sql = QString::fromUtf8(select)}, mysql);
    layout.pipeline.name = view.table;
    return layout;
}

} // namespace joinwatch
