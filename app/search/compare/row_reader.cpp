#include "app/search/compare/row_reader.h"

#include "app/fanout/key_queries.h"
#include "app/mysql/comparing.h"

#include <QVarLengthArray>

namespace joinwatch::compare {
namespace {

using State = TableRow::State;

constexpr int anyShard = -1;
constexpr size_t mostKeptRows = 50'000;
/// One more than OpenSearch takes as the nested objects of a document.
constexpr qsizetype mostChildRowsPerSelect = 10'001;

/// Text that is the same for exactly those keys that the join takes as equal, and NULL for one that joins nothing.
QByteArray matchSql(const PlannedRole &joined, const QStringList &columns)
{
    QByteArrayList parts;
    for (size_t part = 0; part < joined.keyParts.size(); ++part) {
        const QByteArray column = columnSql(columns[static_cast<qsizetype>(part)]);
        parts.append("HEX(CONCAT(" + canonicalSql(joined.keyParts[part], column) + "))");
    }
    return "CONCAT(" + parts.join(", ',', ") + ')';
}

QString textOfKey(const Key &key)
{
    return key.size() == 1 ? key.first() : key.join(u'\x1f');
}

/// Empty if it holds a NULL.
Key keyAt(const Selects::Texts &texts, const std::vector<int> &positions)
{
    Key key;
    for (const int position : positions) {
        const std::optional<QString> &text = texts[position];
        if (!text) {
            return {};
        }
        key.append(*text);
    }
    return key;
}

/// The index finds a key only as its own column compares, and the join may take more spellings as equal.
bool indexFindsEveryMatch(const PlannedRole &joined)
{
    return std::ranges::none_of(joined.keyParts, [](const Comparing &part) {
        return part.convertsKey || (part.convertsForeignKey && part.as != Comparing::As::Text);
    });
}

} // namespace

RowReader::RowReader(SourceTables &tables, Limits limits, Memory memory)
    : m_tables(tables)
    , m_layout(tables.layout())
    , m_limits(limits)
    , m_memory(memory)
    , m_asked(m_layout.size())
    , m_joined(m_layout.size())
{}

std::vector<JoinedRow> RowReader::read(const std::vector<RowPlace> &places,
                                       const std::optional<std::set<ColumnId>> &columns)
{
    prepare(columns);
    Level level(m_layout.size());
    std::vector<const Group *> groups;
    groups.reserve(places.size());
    for (const RowPlace &place : places) {
        groups.push_back(want(place.role, m_asked[place.role], textOfKey(place.key), place.key, place.shard, level));
    }
    while (!std::ranges::all_of(level, &std::vector<Wanted>::empty)) {
        readLevel(level);
        const Level done = std::exchange(level, Level(m_layout.size()));
        for (int role = 0; role < std::ssize(done); ++role) {
            for (const Wanted &wanted : done[role]) {
                follow(role, *wanted.group, level);
            }
        }
    }

    std::vector<JoinedRow> rows(places.size(), JoinedRow(m_layout.size()));
    for (size_t index = 0; index < places.size(); ++index) {
        if (groups[index]) {
            assemble(places[index].role, std::span(groups).subspan(index, 1), rows[index]);
        }
    }
    return rows;
}

void RowReader::prepare(const std::optional<std::set<ColumnId>> &columns)
{
    const bool keeps = m_memory == Memory::Keep && columns == m_columns;
    ++m_reads;
    m_columns = columns;
    m_childRowsLeft = m_limits.childRows;
    m_isRead.assign(m_layout.size(), false);
    for (int role = 0; role < std::ssize(m_layout); ++role) {
        const TableLayout &table = m_layout[role];
        const std::vector<int> subtree = m_tables.plan().subtreeOf(role);
        const bool isShown = !columns || std::ranges::any_of(*columns, [&subtree](ColumnId column) {
            return std::ranges::count(subtree, column.role) > 0;
        });
        m_isRead[role] =
            (isShown || table.isInner || !table.isSet) && m_tables.hasKeyIndex(role) && !hasManyRowsPerKey(role);
        m_asked[role].clear();
        if (!keeps || m_tables.plan().roles[role].isOneToMany() || m_joined[role].size() > mostKeptRows) {
            m_joined[role].clear();
        }
    }
}

/// The key must last until the level has been read.
RowReader::Group *RowReader::want(int role, Groups &groups, const QString &match, const Key &key, int shard,
                                  Level &level)
{
    if (!m_isRead[role]) {
        return nullptr;
    }
    Group &group = groups[match];
    if (std::exchange(group.lastRead, m_reads) != m_reads) {
        if (group.isKnown) {
            follow(role, group, level);
        } else {
            group.nodes.clear();
            level[role].push_back({&key, shard, &group});
        }
    }
    return &group;
}

void RowReader::follow(int role, Group &group, Level &level)
{
    for (Node &node : group.nodes) {
        for (size_t join = 0; join < node.links.size(); ++join) {
            const int child = m_layout[role].children[join];
            Link &link = node.links[join];
            link.group =
                link.key.isEmpty() ? nullptr : want(child, m_joined[child], link.match, link.key, anyShard, level);
        }
    }
}

std::vector<RowReader::Lookup> RowReader::lookupsFor(const Level &level) const
{
    std::vector<Lookup> lookups;
    for (int role = 0; role < std::ssize(level); ++role) {
        for (int shard = 0; shard < std::ssize(m_tables.shardsOf(role)); ++shard) {
            size_t keys = 0;
            for (const Wanted &wanted : level[role]) {
                if (wanted.shard != anyShard && wanted.shard != shard) {
                    continue;
                }
                if (keys++ % maxKeysPerQuery == 0) {
                    lookups.push_back({role, shard});
                }
                lookups.back().wanted.push_back(wanted);
            }
        }
    }
    return lookups;
}

/// No select may be long. One that meets its limit is sent again in halves, down to a key that has too many rows.
void RowReader::readLevel(const Level &level)
{
    const auto mostRowsOf = [this](const Lookup &lookup) {
        const bool isToMany = lookup.role > 0 && m_tables.plan().roles[lookup.role].isOneToMany();
        return isToMany ? mostChildRowsPerSelect : std::ssize(lookup.wanted) + 1;
    };
    std::vector<Group *> unread;
    for (std::vector<Lookup> lookups = lookupsFor(level); !lookups.empty();) {
        Selects selects;
        for (Lookup &lookup : lookups) {
            addSelect(lookup, mostRowsOf(lookup), selects);
        }
        m_tables.run(selects);
        for (Lookup &lookup : std::exchange(lookups, {})) {
            const bool isToMany = mostRowsOf(lookup) == mostChildRowsPerSelect;
            m_childRowsLeft -= isToMany ? std::ssize(lookup.found) : 0;
            if (std::ssize(lookup.found) < mostRowsOf(lookup)) {
                keep(lookup);
            } else if (!isToMany) {
                m_manyRows.insert(lookup.role);
            } else if (lookup.wanted.size() > 1 && m_childRowsLeft > 0) {
                const auto middle = lookup.wanted.begin() + std::ssize(lookup.wanted) / 2;
                lookups.push_back({lookup.role, lookup.shard, {lookup.wanted.begin(), middle}});
                lookups.push_back({lookup.role, lookup.shard, {middle, lookup.wanted.end()}});
            } else {
                std::ranges::transform(lookup.wanted, std::back_inserter(unread), &Wanted::group);
            }
        }
    }
    for (int role = 0; role < std::ssize(level); ++role) {
        const bool findsAll = indexFindsEveryMatch(m_tables.plan().roles[role]);
        for (const Wanted &wanted : level[role]) {
            wanted.group->isKnown = (findsAll || !wanted.group->nodes.empty()) && !hasManyRowsPerKey(role);
        }
    }
    for (Group *group : unread) {
        *group = {.lastRead = m_reads};
    }
}

void RowReader::addSelect(Lookup &lookup, qsizetype mostRows, Selects &selects) const
{
    const PlannedRole &planned = m_tables.plan().roles[lookup.role];
    const TableSchema &table = planned.tables[lookup.shard];
    QList<Key> keys;
    keys.reserve(std::ssize(lookup.wanted));
    for (const Wanted &wanted : lookup.wanted) {
        keys.append(*wanted.key);
    }
    lookup.found.reserve(lookup.wanted.size());
    selects.add(
        fieldsOf(lookup.role, table),
        tableByIndexSql(table, *table.indexOn(planned.key)) + " WHERE " + hasKeySql(table, planned.key, keys)
            + filterSql(planned, "t0") + " LIMIT " + QByteArray::number(mostRows),
        [this, &lookup](Selects::Texts texts) { lookup.found.push_back(nodeOf(lookup.role, std::move(texts))); });
}

/// The layout's columns, then the row's own match, then that of each foreign key. Integers are their own match.
QByteArrayList RowReader::fieldsOf(int role, const TableSchema &shard) const
{
    const JoinPlan &plan = m_tables.plan();
    QByteArrayList fields;
    for (int position = 0; position < std::ssize(m_layout[role].columns); ++position) {
        const TableLayout::Column &column = m_layout[role].columns[position];
        const bool isAskedFor = column.isCompared && (!m_columns || m_columns->contains({role, position}));
        fields.append(isAskedFor || column.isLink ? printedSql(shard.column(column.name), m_limits.longestText)
                                                  : "NULL");
    }
    if (!plan.roles[role].hasIntegerKey()) {
        fields.append(matchSql(plan.roles[role], plan.roles[role].key));
    }
    for (const int child : m_layout[role].children) {
        if (!plan.roles[child].hasIntegerKey()) {
            fields.append(matchSql(plan.roles[child], plan.pipeline.roles[child].foreignKey));
        }
    }
    return fields;
}

std::pair<QString, RowReader::Node> RowReader::nodeOf(int role, Selects::Texts texts) const
{
    const TableLayout &table = m_layout[role];
    auto nextMatch = texts.begin() + std::ssize(table.columns);
    const auto matchOf = [&](int joined, const Key &key) {
        return m_tables.plan().roles[joined].hasIntegerKey() ? std::optional(textOfKey(key)) : *nextMatch++;
    };
    Node node{.row = {.state = State::Present, .key = keyAt(texts, table.key)}};
    const QString match = matchOf(role, node.row.key).value_or(QString());
    node.links.reserve(table.children.size());
    for (const int child : table.children) {
        Key key = keyAt(texts, m_layout[child].foreignKey);
        const std::optional<QString> joins = matchOf(child, key);
        node.links.push_back(joins ? Link{std::move(key), *joins} : Link());
    }
    node.row.values.reserve(std::ssize(table.columns));
    for (size_t position = 0; position < table.columns.size(); ++position) {
        std::optional<QString> &text = texts[position];
        const bool isCut = text && text->size() >= m_limits.longestText;
        node.row.values.append(Scalar::ofColumn(table.columns[position].kind, std::move(text), isCut));
    }
    return {match, std::move(node)};
}

/// A row that was asked for by key must have that very spelling, and a joined one any that matches.
void RowReader::keep(Lookup &lookup)
{
    const auto unreadIn = [](Groups &groups, const QString &text) {
        const auto found = groups.find(text);
        return found == groups.end() || found->second.isKnown ? nullptr : &found->second;
    };
    for (auto &[match, node] : lookup.found) {
        Group *asked = unreadIn(m_asked[lookup.role], textOfKey(node.row.key));
        Group *joined = unreadIn(m_joined[lookup.role], match);
        if (asked && joined) {
            addNode(lookup.role, node, *asked);
        }
        if (asked || joined) {
            addNode(lookup.role, std::move(node), joined ? *joined : *asked);
        }
    }
}

void RowReader::addNode(int role, Node node, Group &group)
{
    if (group.nodes.empty() || (role > 0 && m_tables.plan().roles[role].isOneToMany())) {
        group.nodes.push_back(std::move(node));
        return;
    }
    // Small tables are often copied to every shard, and there the same row twice does no harm.
    if (!std::ranges::equal(group.nodes.front().row.values, node.row.values, {}, &Scalar::text, &Scalar::text)) {
        m_manyRows.insert(role);
    }
}

/// Whether the row's inner joins leave it in the document.
State RowReader::stateOf(int role, const Node &node) const
{
    State state = State::Present;
    for (size_t join = 0; join < node.links.size(); ++join) {
        const int child = m_layout[role].children[join];
        if (!m_layout[child].isInner) {
            continue;
        }
        const Link &link = node.links[join];
        State best = link.key.isEmpty() || (link.group && link.group->isKnown) ? State::Absent : State::Unknown;
        for (size_t row = 0; link.group && row < link.group->nodes.size() && best != State::Present; ++row) {
            const State ofRow = stateOf(child, link.group->nodes[row]);
            best = ofRow == State::Absent ? best : ofRow;
        }
        if (best == State::Absent) {
            return best;
        }
        state = best == State::Unknown ? best : state;
    }
    return state;
}

void RowReader::assemble(int role, std::span<const Group *const> groups, JoinedRow &rows) const
{
    const TableLayout &table = m_layout[role];
    QVarLengthArray<const Node *, 8> nodes;
    for (const Group *group : groups) {
        if (!group || !group->isKnown) {
            return;
        }
        for (const Node &node : group->nodes) {
            // A primary row is compared all the same. Only the absence of its document cannot be judged.
            const State state = stateOf(role, node);
            if (state == State::Unknown && role > 0) {
                return;
            }
            if (state != State::Absent) {
                nodes.append(&node);
            }
        }
    }

    if (nodes.isEmpty()) {
        rows[role].state = State::Absent;
    } else if (table.isSet) {
        rows[role] = {.state = State::Present, .values = QList<Scalar>(std::ssize(table.columns))};
        for (const Node *node : nodes) {
            for (qsizetype position = 0; position < node->row.values.size(); ++position) {
                rows[role].values[position].append(node->row.values[position]);
            }
        }
    } else {
        rows[role] = nodes.front()->row;
    }
    for (size_t join = 0; join < table.children.size(); ++join) {
        QVarLengthArray<const Group *, 8> joined;
        for (const Node *node : nodes) {
            if (!node->links[join].key.isEmpty()) {
                joined.append(node->links[join].group);
            }
        }
        std::ranges::sort(joined);
        joined.erase(std::unique(joined.begin(), joined.end()), joined.end());
        assemble(table.children[join], {joined.constData(), static_cast<size_t>(joined.size())}, rows);
    }
}

QSet<RoleKey> RowReader::keysBehind(const RowPlace &place) const
{
    QSet<RoleKey> keys{{place.role, place.key}};
    if (const auto asked = m_asked[place.role].find(textOfKey(place.key)); asked != m_asked[place.role].end()) {
        addKeys(place.role, asked->second, keys);
    }
    return keys;
}

void RowReader::addKeys(int role, const Group &group, QSet<RoleKey> &keys) const
{
    for (const Node &node : group.nodes) {
        for (size_t join = 0; join < node.links.size(); ++join) {
            const Link &link = node.links[join];
            const RoleKey joined{m_layout[role].children[join], link.key};
            if (link.group && !keys.contains(joined)) {
                keys.insert(joined);
                addKeys(joined.role, *link.group, keys);
            }
        }
    }
}

} // namespace joinwatch::compare
