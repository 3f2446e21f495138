#include "app/search/alibaba/import.h"

#include "models/core/text.h"
#include "models/pipeline/filter.h"
#include "models/pipeline/pipeline_file.h"

#include <QSet>

namespace joinwatch::alibaba {
namespace {

using Table = Schema::Table;
using DataSource = Schema::DataSource;

const DataSource *mysqlSourceOf(const Table &table)
{
    const auto source = std::ranges::find_if(table.sources, &DataSource::isMysql);
    return source == table.sources.end() ? nullptr : &*source;
}

/// The one name, or a wildcard over the start that both share. Empty if they share none.
QString patternOver(const QString &pattern, const QString &name)
{
    if (name == pattern) {
        return pattern;
    }
    QString prefix = pattern.section(u'*', 0, 0);
    while (!name.startsWith(prefix)) {
        prefix.chop(1);
    }
    return prefix.isEmpty() ? prefix : prefix + u'*';
}

QStringList fieldsJoinedWith(const Table &table, const Table &other)
{
    QStringList names;
    for (const Schema::Field &field : table.fields) {
        if (field.joinWith.contains(other.name)) {
            names.append(field.name);
        }
    }
    return names;
}

/// Walks the joins outwards from the primary table.
class LayoutImporter
{
public:
    LayoutImporter(const Schema &schema, const SearchSettings &settings)
        : m_schema(schema)
    {
        m_import.pipeline.name = settings.app;
        m_import.pipeline.search = settings;
        m_import.pipeline.search->kind = SearchKind::Alibaba;
        m_import.pipeline.search->probe = false;
    }

    ImportedLayout run()
    {
        const auto primary = std::ranges::find_if(m_schema.tables, &Table::isPrimary);
        if (primary == m_schema.tables.end()) {
            throw Error(Text::tr("The application's schema has no primary table."));
        }
        const DataSource *source = mysqlSourceOf(*primary);
        if (!source) {
            throw Error(Text::tr("The primary table %1 has no RDS or PolarDB data source, so there is no binlog to "
                                 "watch. If it is pushed from MySQL by API, write the pipeline by hand.")
                            .arg(primary->name));
        }
        m_import.pipeline.mysql.database = source->database;
        m_databaseInstance = source->instanceId;
        note(Text::tr("Under [mysql], set host to the address of the instance %1, and user to a read-only account.")
                 .arg(source->instanceId));

        add(*primary, roleOf(*primary));
        for (int parent = 0; parent < std::ssize(m_tables); ++parent) {
            addChildrenOf(parent);
        }
        for (const Table &table : m_schema.tables) {
            if (!m_explained.contains(table.name)) {
                note(Text::tr("%1 is left out: no join leads to it from a watched table.").arg(table.name));
            }
        }
        m_import.notes.removeDuplicates();
        return m_import;
    }

private:
    void note(const QString &text) { m_import.notes.append(text); }

    void add(const Table &table, Role role)
    {
        std::vector<Role> &roles = m_import.pipeline.roles;
        if (std::ssize(roles) > maxSecondaryTables) {
            throw Error(Text::tr("The application has more than %1 joins.").arg(maxSecondaryTables));
        }
        // One source table can stand behind several of the application's, and one of those can be joined twice.
        const auto isTaken = [&](const QString &label) {
            return std::ranges::count(roles, label, &Role::label) > 0;
        };
        for (int number = 1; isTaken(role.label()); ++number) {
            role.alias = number == 1 ? table.name : QStringLiteral("%1_%2").arg(table.name, QString::number(number));
        }
        roles.push_back(std::move(role));
        m_tables.push_back(&table);
        m_explained.insert(table.name);
    }

    void addChildrenOf(int parentRole)
    {
        const Table &parent = *m_tables[parentRole];
        for (const Table &child : m_schema.tables) {
            QStringList foreignFields = fieldsJoinedWith(parent, child);
            const bool isMarkedOnChild = !fieldsJoinedWith(child, parent).isEmpty();
            // A join can be marked on either side, so the way back looks like one too.
            const bool isReached = m_explained.contains(child.name);
            const bool pointsAtChild =
                std::ranges::any_of(foreignFields, [&](const QString &field) { return field != parent.keyField(); });
            if (isAncestor(child, parentRole) || (isReached && !pointsAtChild)
                || (foreignFields.isEmpty() && !isMarkedOnChild)) {
                continue;
            }
            if (!isWatchable(child)) {
                m_explained.insert(child.name);
                continue;
            }
            if (foreignFields.isEmpty()) {
                foreignFields = {guessForeignField(parent, child)};
            }
            for (const QString &field : foreignFields) {
                addJoin(parentRole, field, child);
            }
        }
    }

    void addJoin(int parentRole, const QString &foreignField, const Table &child)
    {
        const QString column = columnsOf(*m_tables[parentRole]).key(foreignField);
        if (column.isEmpty()) {
            note(Text::tr("The join to %1 is left out: no source column fills the field %2.")
                     .arg(child.name, foreignField));
            m_explained.insert(child.name);
            return;
        }
        Role role = roleOf(child);
        role.parent = parentRole;
        role.foreignKey = {column};
        add(child, std::move(role));
    }

    bool isAncestor(const Table &table, int role) const
    {
        return role >= 0 && (m_tables[role] == &table || isAncestor(table, m_import.pipeline.roles[role].parent));
    }

    bool isWatchable(const Table &table)
    {
        const DataSource *source = mysqlSourceOf(table);
        if (!source) {
            note(Text::tr("%1 is left out: it has no RDS or PolarDB data source. Its changes still count against the "
                          "limits.")
                     .arg(table.name));
            return false;
        }
        if (source->instanceId != m_databaseInstance) {
            note(Text::tr("%1 is left out: it is on another instance, %2. Its changes still count against the limits.")
                     .arg(table.name, source->instanceId));
            return false;
        }
        return true;
    }

    /// With the join marked only on the secondary table, nothing says which field of the parent points at it.
    QString guessForeignField(const Table &parent, const Table &child)
    {
        const QMultiMap<QString, QString> columns = columnsOf(parent);
        const QString keyColumn = columnsOf(child).key(child.keyField());
        const QString sourceName = QString(mysqlSourceOf(child)->table).remove(QLatin1String("_*")).remove(u'*');
        QStringList names;
        for (const QString &stem : {child.name, sourceName}) {
            const QString singular = stem.endsWith(u's') ? stem.chopped(1) : stem;
            names << stem + QLatin1String("_id") << singular + QLatin1String("_id") << singular + u'_' + keyColumn;
        }
        names << child.keyField() << keyColumn;

        const auto firstMatch = [&] {
            for (const QString &name : names) {
                for (const auto &[column, field] : columns.asKeyValueRange()) {
                    if (field != parent.keyField() && QStringList{column, field}.contains(name, Qt::CaseInsensitive)) {
                        return field;
                    }
                }
            }
            return parent.keyField();
        };
        const QString field = firstMatch();
        note(Text::tr(
                 "Check the foreign key to %1. The application does not say which column of %2 it is; %3 is a guess.")
                 .arg(child.name, parent.name, columns.key(field)));
        return field;
    }

    /// Fields by source column, for those that the schema has. One column can fill several.
    static QMultiMap<QString, QString> columnsOf(const Table &table)
    {
        QMultiMap<QString, QString> columns;
        for (const auto &[column, field] : mysqlSourceOf(table)->fields.asKeyValueRange()) {
            if (std::ranges::count(table.fields, field, &Schema::Field::name) > 0) {
                columns.insert(column, field);
            }
        }
        return columns;
    }

    Role roleOf(const Table &table)
    {
        const DataSource &source = *mysqlSourceOf(table);
        Role role;
        const TablePattern pattern = patternOf(table);
        role.table = pattern.table;
        if (pattern.database != m_import.pipeline.mysql.database) {
            role.table.prepend(pattern.database + u'.');
        }

        const QMultiMap<QString, QString> columns = columnsOf(table);
        role.columns = columns.uniqueKeys();
        for (const auto &[column, field] : columns.asKeyValueRange()) {
            if (!columns.contains(column, column)) {
                role.fields[column] = field;
            }
            if (field == table.keyField()) {
                role.key = {column};
            }
        }
        if (columns.size() < source.fields.size()) {
            note(Text::tr("Some source columns of %1 fill no field of its schema, and count as not synced.")
                     .arg(table.name));
        }
        if (!source.autoSync) {
            note(Text::tr("Automatic sync is off for %1, so its changes reach search only through your own DTS task or "
                          "pushes.")
                     .arg(table.name));
        }
        try {
            role.filter = source.filter.isEmpty() ? std::vector<Condition>() : parseFilter(source.filter);
        } catch (const Error &error) {
            note(Text::tr("The filter of %1 is left out, so all its rows are counted. %2")
                     .arg(table.name, error.message()));
        }
        return role;
    }

    /// A table can have several sources, but a pipeline has one name or wildcard for it.
    TablePattern patternOf(const Table &table)
    {
        const DataSource &first = *mysqlSourceOf(table);
        TablePattern pattern{first.database, first.table};
        for (const DataSource &other : table.sources) {
            const TablePattern wider{patternOver(pattern.database, other.database),
                                     patternOver(pattern.table, other.table)};
            const bool isAlike =
                other.isMysql() && other.instanceId == first.instanceId && other.filter == first.filter;
            if (isAlike && !wider.database.isEmpty() && !wider.table.isEmpty()) {
                pattern = wider;
            } else {
                note(Text::tr(
                         "%1 has another source, %2.%3, which is left out. Its changes still count against the limits.")
                         .arg(table.name, other.database, other.table));
            }
        }
        if (pattern != TablePattern{first.database, first.table}) {
            const QString database = pattern.database == first.database ? QString() : pattern.database + u'.';
            note(Text::tr("The sources of %1 are merged as %2. Check that no other table has such a name.")
                     .arg(table.name, database + pattern.table));
        }
        return pattern;
    }

    const Schema &m_schema;
    ImportedLayout m_import;
    QString m_databaseInstance;          ///< The RDS or PolarDB instance of the primary table.
    std::vector<const Table *> m_tables; ///< By role.
    QSet<QString> m_explained;           ///< The tables that have a role, or a note that says why not.
};

} // namespace

ImportedLayout importOf(const Schema &schema, const SearchSettings &settings)
{
    return LayoutImporter(schema, settings).run();
}

} // namespace joinwatch::alibaba
