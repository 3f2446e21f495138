#include "models/import/import_sql.h"

#include "models/core/error.h"
#include "models/core/text.h"
#include "models/import/document_id.h"
#include "models/import/join_tree.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>

namespace joinwatch::importing {
namespace {

class RoleWriter
{
public:
    RoleWriter(const Query &query, const SyncConfig &config, const DocumentId &id)
        : m_query(query)
        , m_config(config)
        , m_tree(joinTreeOf(query, id.table))
        , m_notes(config.notes + query.notes + id.notes)
    {
        for (const int table : m_tree.order) {
            addRole(table);
        }
        m_roles.front().key = id.key;
        m_roles.front().idPrefix = id.prefix;
        m_roles.front().idSeparator = id.separator;
        m_synced.resize(m_roles.size());
        takeOutputs();
        noteWhatIsLeftOut();
        noteCursor();
        writeColumns();
        giveAliases();
        m_notes.removeDuplicates();
    }

    const std::vector<Role> &roles() const { return m_roles; }
    const QStringList &notes() const { return m_notes; }

private:
    /// Subqueries that read a table in the same way, such as for a count and a sum, share a role.
    void addRole(int table)
    {
        const JoinTree::Node &node = m_tree.nodes[table];
        const KnownTable &known = m_query.tables[table].known;
        const Role role{.table = known.database == m_query.database ? known.name : known.fullName(),
                        .filter = node.filter,
                        .key = node.key == known.primaryKey ? QStringList() : node.key,
                        .parent = node.parent < 0 ? -1 : m_roleOf.at(node.parent),
                        .foreignKey = node.foreignKey};
        const auto same = std::ranges::find_if(m_roles, [&](Role other) {
            other.inner = false;
            return other == role;
        });
        m_roleOf[table] = static_cast<int>(same - m_roles.begin());
        if (same == m_roles.end()) {
            m_roles.push_back(role);
            m_tableOf.push_back(table);
        }
        m_roles[m_roleOf[table]].inner |= node.isInner;
    }

    void markSynced(ColumnRef column, bool isCompared = false)
    {
        if (const auto role = m_roleOf.find(column.table); role != m_roleOf.end()) {
            m_synced[role->second][column.position] |= isCompared;
        }
    }

    void takeOutputs()
    {
        std::set<std::pair<int, int>> named;
        for (const auto &[name, value] : m_query.outputs) {
            if (name == u"_id" || m_config.unsentColumns.contains(name, Qt::CaseInsensitive)) {
                continue;
            }
            for (const ColumnRef column : value.inputs) {
                markSynced(column, column == value.held);
            }
            if (!value.held || !m_roleOf.contains(value.held->table)) {
                continue;
            }
            // How a sync makes one field of several rows is its own affair.
            const bool isUnlisted = value.column && m_tree.nodes[value.held->table].isOneOfMany;
            const int role = m_roleOf.at(value.held->table);
            const QString column = m_query.nameOf(*value.held);
            const QString field = m_config.lowersFieldNames ? name.toLower() : name;
            if (!m_config.reshapesFields && !isUnlisted && !field.isEmpty()
                && named.emplace(role, value.held->position).second && field != column) {
                m_roles[role].fields.insert(column, field);
            }
        }
    }

    void noteWhatIsLeftOut()
    {
        for (int table = 0; table < std::ssize(m_query.tables); ++table) {
            if (!m_roleOf.contains(table)) {
                m_notes.append(m_query.tables[table].source.note(
                    Text::tr("Left out, as no equal columns join it, so its changes are not counted")));
            }
        }
        for (const Term &term : m_query.terms) {
            const bool endsCursor =
                term.readsClock && !term.inputs.empty() && std::ranges::includes(m_query.cursor.columns, term.inputs);
            const bool isOnRoles =
                std::ranges::all_of(term.inputs, [this](ColumnRef column) { return m_roleOf.contains(column.table); });
            if (endsCursor || (isOnRoles && m_tree.expressed.contains(&term))) {
                continue;
            }
            m_notes.append(term.source.note(Text::tr("Left out, as no join or filter can say it, so rows that fail it "
                                                     "are counted too")));
            for (const ColumnRef column : term.inputs) {
                markSynced(column);
            }
        }
    }

    void noteCursor()
    {
        const Query::Cursor &cursor = m_query.cursor;
        if (cursor.sources.empty()) {
            return;
        }
        for (const Excerpt &source : cursor.sources) {
            m_notes.append(
                source.note(Text::tr("Taken for a polling cursor, which sees no deletes, and not for a filter")));
        }
        std::vector<QStringList> polled(m_roles.size());
        for (const ColumnRef column : cursor.columns) {
            if (m_roleOf.contains(column.table)) {
                polled[m_roleOf.at(column.table)].append(m_query.nameOf(column));
            }
        }
        for (size_t role = 0; role < m_roles.size(); ++role) {
            const Query::Table &table = m_query.tables[m_tableOf[role]];
            if (cursor.subqueryTables.contains(table.known.fullName())) {
                continue;
            }
            if (polled[role].isEmpty()) {
                m_notes.append(table.source.note(Text::tr(
                    "Warning: the cursor does not cover this table, so its changes never arrive by themselves")));
            } else if (polled[role] == table.known.primaryKey) {
                m_notes.append(table.source.note(
                    Text::tr("Warning: the cursor follows only this table's key, so its updates never arrive")));
            }
        }
    }

    void writeColumns()
    {
        for (size_t index = 0; index < m_roles.size(); ++index) {
            Role &role = m_roles[index];
            const int table = m_tableOf[index];
            for (const auto &[position, isCompared] : m_synced[index]) {
                role.columns.append(m_query.nameOf({table, position}));
                if (!isCompared) {
                    role.notCompared.append(role.columns.last());
                }
            }
            // No columns would mean that all are synced, where a link table or a count gives only its rows.
            if (role.columns.isEmpty()) {
                role.columns = role.key.isEmpty() ? m_query.tables[table].known.primaryKey : role.key;
            }
        }
    }

    void giveAliases()
    {
        QStringList taken;
        std::ranges::transform(m_roles, std::back_inserter(taken), &Role::table);
        for (size_t index = 1; index < m_roles.size(); ++index) {
            Role &role = m_roles[index];
            if (taken.first(std::ssize(m_roles)).count(role.table) == 1) {
                continue;
            }
            const Query::Table &table = m_query.tables[m_tableOf[index]];
            const QString stem = table.alias.trimmed().isEmpty() ? table.known.name : table.alias.trimmed();
            role.alias = stem;
            for (int number = 2; taken.contains(role.alias); ++number) {
                role.alias = stem + u'_' + QString::number(number);
            }
            taken.append(role.alias);
        }
    }

    const Query &m_query;
    const SyncConfig &m_config;
    const JoinTree m_tree;
    QStringList m_notes;
    std::vector<Role> m_roles;
    std::map<int, int> m_roleOf;               ///< By table, for those that are joined.
    std::vector<int> m_tableOf;                ///< By role.
    std::vector<std::map<int, bool>> m_synced; ///< By role and position: whether a field holds the column as it is.
};

} // namespace

ImportedLayout importSql(const SyncConfig &config, const MysqlSettings &mysql, const Catalog &catalog)
{
    const Query query = readQuery(config, mysql.database.isEmpty() ? config.database : mysql.database, catalog);
    const RoleWriter writer(query, config, documentIdOf(query, config));

    ImportedLayout layout{{.mysql = mysql, .roles = writer.roles()}, writer.notes(), config.index};
    Pipeline &pipeline = layout.pipeline;
    pipeline.mysql.database = query.database;
    pipeline.name = config.index.isEmpty() ? pipeline.primary().table : config.index;
    // A pipeline file could not be read back with one.
    static const QRegularExpression control(QStringLiteral(R"(\p{Cc})"));
    const Role &primary = pipeline.primary();
    if (QString(config.index.trimmed() + primary.idPrefix.value_or(QString()) + primary.idSeparator.value_or(QString()))
            .contains(control)) {
        throw Error(Text::tr("The name of the index or the document's id holds a tab or another control character."));
    }
    if (!config.database.isEmpty() && config.database != query.database) {
        layout.notes.append(
            Text::tr("The sync connects to another database than %1, whose tables are used here.").arg(query.database));
    }
    return layout;
}

} // namespace joinwatch::importing
