#include "app/search/compare/row_reader.h"

#include "app/binlog/byte_reader.h"
#include "app/fanout/key_queries.h"
#include "app/mysql/comparing.h"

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

std::string textOfKey(const Key &key)
{
    return (key.size() == 1 ? key.first() : key.join(u'\x1f')).toStdString();
}

/// As textOfKey(). Unset if one of them is NULL.
std::optional<std::string> textAt(const PackedRow &texts, const std::vector<int> &positions)
{
    std::string text;
    for (size_t part = 0; part < positions.size(); ++part) {
        if (texts[positions[part]].data() == nullptr) {
            return std::nullopt;
        }
        if (part > 0) {
            text += '\x1f';
        }
        text += texts[positions[part]];
    }
    return text;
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
    , m_matches(m_layout.size())
    , m_asked(m_layout.size())
    , m_joined(m_layout.size())
{
    for (int role = 0; role < std::ssize(m_layout); ++role) {
        int next = static_cast<int>(m_layout[role].columns.size());
        const auto positionsOf = [&](int joined, const std::vector<int> &key) {
            return tables.plan().roles[joined].hasIntegerKey() ? key : std::vector{next++};
        };
        m_matches[role].own = positionsOf(role, m_layout[role].key);
        for (const int child : m_layout[role].children) {
            m_matches[child].inParent = positionsOf(child, m_layout[child].foreignKey);
        }
    }
}

std::vector<JoinedRow> RowReader::read(const std::vector<RowPlace> &places,
                                       const std::optional<std::set<ColumnId>> &columns)
{
    fetch(places, columns);
    std::vector<JoinedRow> rows(places.size());
    for (size_t place = 0; place < places.size(); ++place) {
        rowsAt(place, rows[place]);
    }
    return rows;
}

void RowReader::fetch(const std::vector<RowPlace> &places, const std::optional<std::set<ColumnId>> &columns,
                      std::span<const std::optional<PackedRow>> atHand)
{
    prepare(columns);
    Level level(m_layout.size());
    m_asked.front().reserve(places.size());
    for (const RowPlace &place : places) {
        const auto key = [&place] {
            return place.key;
        };
        m_fetched.emplace_back(place.role,
                               want(place.role, m_asked[place.role], textOfKey(place.key), key, place.shard, level));
    }
    keepAtHand(atHand, level);
    while (!std::ranges::all_of(level, &std::vector<Wanted>::empty)) {
        readLevel(level);
        const Level done = std::exchange(level, Level(m_layout.size()));
        for (int role = 0; role < std::ssize(done); ++role) {
            for (const Wanted &wanted : done[role]) {
                follow(role, *wanted.group, level);
            }
        }
    }
}

void RowReader::rowsAt(size_t place, JoinedRow &rows) const
{
    rows.resize(m_layout.size());
    for (TableRow &row : rows) {
        row.state = State::Unknown;
        row.key.clear();
        row.byRow.clear();
    }
    const auto &[role, group] = m_fetched[place];
    assemble(role, {&group, 1}, rows);
}

void RowReader::prepare(const std::optional<std::set<ColumnId>> &columns)
{
    const bool keeps = m_memory == Memory::Keep && columns == m_columns;
    ++m_reads;
    m_fetched.clear();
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

/// The key is asked for only if its rows must be read.
RowReader::Group *RowReader::want(int role, Groups &groups, const std::string &match, const std::function<Key()> &key,
                                  int shard, Level &level)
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
            level[role].push_back({key(), shard, &group});
        }
    }
    return &group;
}

void RowReader::follow(int role, Group &group, Level &level)
{
    for (Node &node : group.nodes) {
        node.links.clear();
        for (const int child : m_layout[role].children) {
            const auto key = [&node, &foreignKey = m_layout[child].foreignKey] {
                return node.texts.keyAt(foreignKey);
            };
            std::optional<std::string> match = textAt(node.texts, m_matches[child].inParent);
            node.links.append(match ? Link{false, want(child, m_joined[child], *match, key, anyShard, level)} : Link());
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
                lookups.back().wanted.push_back(&wanted);
            }
        }
    }
    return lookups;
}

/// No select may be long. One that meets its limit is sent again in halves, down to a key that has too many rows.
void RowReader::readLevel(const Level &level)
{
    const auto mostRowsOf = [this](const Lookup &lookup) {
        return m_layout[lookup.role].isChild ? mostChildRowsPerSelect : std::ssize(lookup.wanted) + 1;
    };
    std::vector<Group *> unread;
    for (std::vector<Lookup> lookups = lookupsFor(level); !lookups.empty();) {
        Selects selects;
        for (Lookup &lookup : lookups) {
            addSelect(lookup, mostRowsOf(lookup), selects);
        }
        m_tables.run(selects);
        for (Lookup &lookup : std::exchange(lookups, {})) {
            const bool isToMany = m_layout[lookup.role].isChild;
            m_childRowsLeft -= isToMany ? std::ssize(lookup.found) : 0;
            if (std::ssize(lookup.found) < mostRowsOf(lookup)) {
                for (PackedRow &texts : lookup.found) {
                    keep(lookup.role, std::move(texts));
                }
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
    for (const Wanted *wanted : lookup.wanted) {
        keys.append(wanted->key);
    }
    lookup.found.reserve(lookup.wanted.size());
    selects.add(fieldsOf(lookup.role, table, m_columns),
                tableByIndexSql(table, *table.indexOn(planned.key)) + " WHERE " + hasKeySql(table, planned.key, keys)
                    + filterSql(planned, "t0") + " LIMIT " + QByteArray::number(mostRows),
                [&lookup](Selects::Texts texts) { lookup.found.emplace_back(texts); });
}

/// The layout's columns, then the row's own match, then that of each foreign key. Integers are their own match.
QByteArrayList RowReader::fieldsOf(int role, const TableSchema &shard,
                                   const std::optional<std::set<ColumnId>> &columns) const
{
    const JoinPlan &plan = m_tables.plan();
    QByteArrayList fields;
    for (int position = 0; position < std::ssize(m_layout[role].columns); ++position) {
        const TableLayout::Column &column = m_layout[role].columns[position];
        const bool isAskedFor = column.isCompared && (!columns || columns->contains({role, position}));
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

/// A row that was asked for by key must have that very spelling, and a joined one any that matches.
void RowReader::keep(int role, PackedRow texts)
{
    const auto unreadIn = [&texts](Groups &groups, const std::vector<int> &positions) {
        const auto found = groups.empty() ? groups.end() : groups.find(textAt(texts, positions).value_or(""));
        return found == groups.end() || found->second.isKnown ? nullptr : &found->second;
    };
    Group *asked = unreadIn(m_asked[role], m_layout[role].key);
    Group *joined = unreadIn(m_joined[role], m_matches[role].own);
    if (asked && joined) {
        addNode(role, texts, *asked);
    }
    if (asked || joined) {
        addNode(role, std::move(texts), joined ? *joined : *asked);
    }
}

void RowReader::keepAtHand(std::span<const std::optional<PackedRow>> rows, Level &level)
{
    for (const std::optional<PackedRow> &texts : rows) {
        if (texts) {
            keep(0, *texts);
        }
    }
    for (Wanted &wanted : std::exchange(level.front(), {})) {
        wanted.group->isKnown = !wanted.group->nodes.empty();
        if (wanted.group->isKnown) {
            follow(0, *wanted.group, level);
        } else {
            level.front().push_back(std::move(wanted));
        }
    }
}

void RowReader::addNode(int role, PackedRow texts, Group &group)
{
    if (group.nodes.empty() || m_layout[role].isChild) {
        group.nodes.push_back({std::move(texts)});
        return;
    }
    // Small tables are often copied to every shard, and there the same row twice does no harm.
    for (int position = 0; position < std::ssize(m_layout[role].columns); ++position) {
        const auto textIn = [position](const PackedRow &row) {
            return Scalar::ofUtf8(ValueKind::Text, row[position]).text();
        };
        if (textIn(texts) != textIn(group.nodes.front().texts)) {
            m_manyRows.insert(role);
        }
    }
}

/// Whether the row's inner joins leave it in the document.
State RowReader::stateOf(int role, const Node &node) const
{
    State state = State::Present;
    for (qsizetype join = 0; join < node.links.size(); ++join) {
        const int child = m_layout[role].children[join];
        if (!m_layout[child].isInner) {
            continue;
        }
        const Link &link = node.links[join];
        State best = link.isNull || (link.group && link.group->isKnown) ? State::Absent : State::Unknown;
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
        readSet(role, nodes, rows[role]);
    } else {
        readRow(role, *nodes.front(), rows[role]);
    }
    for (qsizetype join = 0; join < std::ssize(table.children); ++join) {
        QVarLengthArray<const Group *, 8> joined;
        for (const Node *node : nodes) {
            if (!node->links[join].isNull) {
                joined.append(node->links[join].group);
            }
        }
        std::ranges::sort(joined);
        joined.erase(std::unique(joined.begin(), joined.end()), joined.end());
        assemble(table.children[join], {joined.constData(), static_cast<size_t>(joined.size())}, rows);
    }
}

void RowReader::readValue(ColumnId column, const PackedRow &texts, Scalar &value) const
{
    const std::string_view text = texts[column.position];
    const bool isCut = std::ssize(text) >= m_limits.longestText && fromUtf8(text).size() >= m_limits.longestText;
    value.assign(m_layout[column.role].columns[column.position].kind, text, isCut);
}

void RowReader::readRow(int role, const Node &node, TableRow &row) const
{
    row.state = State::Present;
    for (const int position : m_layout[role].key) {
        row.key.append(fromUtf8(node.texts[position]));
    }
    row.values.resize(m_layout[role].columns.size());
    for (int position = 0; position < std::ssize(row.values); ++position) {
        readValue({role, position}, node.texts, row.values[position]);
    }
}

void RowReader::readSet(int role, std::span<const Node *const> nodes, TableRow &row) const
{
    row.state = State::Present;
    row.values.assign(m_layout[role].columns.size(), Scalar());
    Scalar value;
    for (const Node *node : nodes) {
        for (int position = 0; position < std::ssize(row.values); ++position) {
            readValue({role, position}, node->texts, value);
            row.values[position].append(value);
        }
        if (m_limits.keepsRowsApart && m_columns && m_layout[role].isChild && nodes.size() > 1) {
            addByRow(role, node, row);
        }
    }
}

/// `node` is null for a row that is absent.
void RowReader::addByRow(int role, const Node *node, TableRow &child) const
{
    for (const ColumnId column : *m_columns) {
        if (column.role == role) {
            Scalar &value = child.byRow[column].emplace_back();
            if (node) {
                readValue(column, node->texts, value);
            }
        }
    }
    for (qsizetype join = 0; join < std::ssize(m_layout[role].children); ++join) {
        const int joined = m_layout[role].children[join];
        if (!m_layout[joined].isChild) {
            const Group *group = node ? node->links[join].group : nullptr;
            const bool isPresent =
                group && !group->nodes.empty() && stateOf(joined, group->nodes.front()) == State::Present;
            addByRow(joined, isPresent ? &group->nodes.front() : nullptr, child);
        }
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
        for (qsizetype join = 0; join < node.links.size(); ++join) {
            const Link &link = node.links[join];
            const int child = m_layout[role].children[join];
            const RoleKey joined{child, node.texts.keyAt(m_layout[child].foreignKey)};
            if (link.group && !keys.contains(joined)) {
                keys.insert(joined);
                addKeys(joined.role, *link.group, keys);
            }
        }
    }
}

} // namespace joinwatch::compare
