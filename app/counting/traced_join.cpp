#include "app/counting/traced_join.h"

#include <numeric>
#include <ranges>

namespace joinwatch {
namespace {

/// See takeCounts().
constexpr size_t fewestCountsWorthAwaiting = 1000;
/// For an image whose keys, or whose passing of the filter, the log does not show.
constexpr RowSet::Row unknownRow = RowSet::noRow - 1;

/// A document that the graph has in the wrong place can both miss a move and be given one that it did not make.
qint64 driftOf(qint64 documents)
{
    return 2 * documents;
}

bool isSameOwner(const std::weak_ptr<TracedChange> &list, const Journal::Change &change)
{
    return !list.owner_before(change) && !change.owner_before(list);
}

} // namespace

TracedJoin::TracedJoin(const JoinPlan &plan, int role, KeyTables &tables, Bound mostDocuments, PreciseTime seenFrom)
    : m_tables(tables)
    , m_graph(plan, role, tables)
    , m_mostDocuments(std::move(mostDocuments))
    , m_placeInParent(plan.roles.size())
    , m_hasManyKeys(plan.roles[role].hasManyKeys)
    , m_hasManyPaths(plan.roles[role].hasManyPaths)
    , m_tracesAll(!plan.roles[role].indexed)
    , m_reader{.seenFrom = seenFrom}
    , m_lastVisible(seenFrom)
{
    std::vector<size_t> children(plan.roles.size());
    for (size_t join = 1; join < plan.roles.size(); ++join) {
        m_placeInParent[join] = ++children[m_graph.parents[join]];
    }
}

const RowKeys::Key &TracedJoin::spellingOf(int role, int join, const RowKeys &image) const
{
    return image.keys[join == role ? 0 : m_placeInParent[join]];
}

bool TracedJoin::keepsKeys(int role, const Relinking &row) const
{
    return row.staysIn && std::ranges::all_of(m_graph.rows[role]->joins(), [&](int join) {
               return spellingOf(role, join, row.before) == spellingOf(role, join, row.after);
           });
}

void TracedJoin::addSpellings(int role, const Relinking &row, std::vector<std::vector<Bytes>> &spellings) const
{
    if (!dependsOn(role) || (role != m_graph.target && keepsKeys(role, row))) {
        return;
    }
    for (const RowKeys *image : {&row.before, &row.after}) {
        for (const int join : m_graph.rows[role]->joins()) {
            const Bytes spelling = image->keys.empty() ? Bytes() : spellingOf(role, join, *image).value_or(Bytes());
            if (!spelling.empty()) {
                spellings[join].push_back(spelling);
            }
        }
    }
}

RowSet::Row TracedJoin::rowOf(int role, const RowKeys &image)
{
    if (image.passes != Passes::Yes) {
        return image.passes == Passes::No ? RowSet::noRow : unknownRow;
    }
    PathWalk::Keys keys;
    for (const int join : m_graph.rows[role]->joins()) {
        const RowKeys::Key &spelling = spellingOf(role, join, image);
        if (spelling && spelling->empty()) {
            return RowSet::noRow; // A NULL in any of these columns leads no document to the join.
        }
        const std::optional<Key> key = spelling ? m_tables[join]->keyOf(*spelling) : std::nullopt;
        if (!key) {
            return unknownRow;
        }
        keys.push_back(*key);
    }
    return m_graph.rows[role]->rowOf(keys);
}

void TracedJoin::addRow(int role, const Relinking &row, qint32 count, LogEnd end, PreciseTime visible)
{
    if (role == m_graph.target) {
        if (m_graph.rows[role]->joins().size() > 1) {
            m_lastImages = {rowOf(role, row.before), rowOf(role, row.after)};
        }
        return;
    }
    if (!dependsOn(role) || keepsKeys(role, row)) {
        return;
    }
    m_lastVisible = std::max(m_lastVisible, visible);
    // The new image comes first, so that a relinked row of an inner join does not take its documents away in between.
    for (const auto &[image, change] : {std::pair(&row.after, count), std::pair(&row.before, -count)}) {
        const RowSet::Row known = rowOf(role, *image);
        if (known == unknownRow) {
            const Bytes spelling = image->keys.front().value_or(Bytes());
            const std::optional<Key> key = spelling.empty() ? std::nullopt : m_tables[role]->keyOf(spelling);
            addUnseen(role == 0 ? count : m_mostDocuments(role, key), end, visible);
        } else if (known != RowSet::noRow) {
            m_graph.rows[role]->noteLogged(known, change, end, visible);
            journalAt(end).add(Journal::Rows{visible, known, change, role});
        }
    }
}

void TracedJoin::addChange(const Journal::Change &change, LogEnd end)
{
    change->images = m_lastImages;
    if (m_waitingLists.empty() || !isSameOwner(m_waitingLists.back(), change)) {
        m_waitingLists.emplace_back(change);
    }
    journalAt(end).add(change);
    if (end == LogEnd::Later) {
        m_later.needed = m_later.journal.size();
    }
}

void TracedJoin::addUnseen(qint64 documents, LogEnd end, PreciseTime visible)
{
    m_reader.lastUnseen = std::max(m_reader.lastUnseen, visible);
    m_lastVisible = std::max(m_lastVisible, visible);
    const qint64 drift = driftOf(std::max<qint64>(documents, 1));
    journalAt(end).add(Journal::Unseen{visible, drift});
    if (end == LogEnd::Later) {
        ++m_reader.epoch;
        m_driftAhead += drift;
    }
}

void TracedJoin::atReader(std::function<void()> action)
{
    m_later.journal.add(std::make_unique<std::function<void()>>(std::move(action)));
    m_later.needed = m_later.journal.size();
}

void TracedJoin::detachHistory()
{
    m_earlier.journal.add(Journal::Unseen{PreciseTime(), 1});
}

void TracedJoin::endStretch(PreciseTime seenFrom)
{
    m_openStretch.seal();
    for (std::deque<Journal::Entry> &read = m_openStretch.entries(); !read.empty(); read.pop_back()) {
        if (std::holds_alternative<Journal::Change>(m_earlier.journal.entries().emplace_back(std::move(read.back())))) {
            m_earlier.needed = m_earlier.journal.size();
        }
    }
    m_earlier.journal.add(std::make_unique<std::function<void()>>([this, seenFrom] { table().endStretch(seenFrom); }));
}

TracedJoin::Effect TracedJoin::effectOf(const Journal::Rows &rows, LogEnd end, PathWalk &walk)
{
    Effect effect;
    if (rows.role == 0) {
        for (const Key key : walk.keysReachedBy(rows.row)) {
            effect.moves.emplace_back(key, rows.count);
        }
        effect.documents = std::max(std::abs(rows.count), 1);
        return effect;
    }
    RowSet &set = *m_graph.rows[rows.role];
    const std::vector<PathWalk::Documents> documents = walk.documentsAbove(rows.role, set.keyOf(rows.row, 0));
    if (!walk.isDoubtful()) {
        effect.documents = std::transform_reduce(documents.begin(), documents.end(), qint64(), std::plus(),
                                                 std::mem_fn(&PathWalk::Documents::count));
    }
    const auto addReached = [&](qint32 factor) {
        for (const auto &[document, count] : documents) {
            for (const Key key : walk.keysReachedBy(document)) {
                effect.moves.emplace_back(key, factor * count);
            }
        }
    };
    if (!m_hasManyPaths && m_graph.nextOnPath[rows.role] >= 0) {
        // No other row can lead these documents to the same key, so the others need not be looked up.
        walk.passOnlyThrough(rows.role, rows.row);
        addReached(rows.count);
        return effect;
    }

    // A trace through history undoes the rows, and so sees the state after them first.
    const qint32 direction = end == LogEnd::Later ? 1 : -1;
    addReached(-direction);
    set.notePassed(rows.row, direction * rows.count, end);
    addReached(direction);
    set.notePassed(rows.row, -direction * rows.count, end);
    absl::flat_hash_map<Key, qint32> net;
    for (const auto &[key, moved] : effect.moves) {
        net[key] += moved;
    }
    effect.moves.clear();
    std::ranges::copy_if(net, std::back_inserter(effect.moves), [](const auto &move) { return move.second != 0; });
    return effect;
}

void TracedJoin::pass(const Journal::Rows &rows, LogEnd end, PathWalk &walk)
{
    RowSet &set = *m_graph.rows[rows.role];
    const Effect effect = m_graph.movesDocuments(rows.role) ? effectOf(rows, end, walk) : Effect();
    if (walk.isBlocked()) {
        return;
    }
    set.notePassed(rows.row, end == LogEnd::Later ? rows.count : -rows.count, end);
    m_hasPassedJoinedRows |= rows.role > 0;
    for (const auto &[key, documents] : effect.moves) {
        table().moves().move(key, end, documents, rows.visible);
    }
    if (walk.isDoubtful()) {
        const qint64 most = effect.documents ? *effect.documents : m_mostDocuments(rows.role, set.keyOf(rows.row, 0));
        table().addDrift(end, driftOf(most), rows.visible);
    }
}

void TracedJoin::pass(const Journal::Unseen &unseen, Trace &trace)
{
    table().addDrift(trace.end, unseen.documents, unseen.visible);
    if (trace.end == LogEnd::Later) {
        ++trace.epoch;
        m_driftAhead -= unseen.documents;
        m_driftAtLastUnseen = table().drift().later;
    }
}

bool TracedJoin::isInDocuments(const TracedChange &change, Key key, PathWalk &walk) const
{
    const RowSet &rows = *m_graph.rows[m_graph.target];
    bool isIn = rows.joins().size() == 1;
    for (const RowSet::Row image : change.images) {
        isIn |= image == unknownRow
                || (image != RowSet::noRow && rows.keyOf(image, 0) == key && walk.isComplete(m_graph.target, image));
    }
    return isIn;
}

qint32 TracedJoin::documentsOfBothKeys(const TracedChange &change, PathWalk &walk) const
{
    if (!m_hasManyKeys || change.oldKey == TracedChange::noKey || !isInDocuments(change, change.oldKey, walk)) {
        return 0;
    }
    qint32 both = 0;
    for (const auto &[document, count] : walk.documentsAbove(m_graph.target, change.key)) {
        const PathWalk::Keys keys = walk.keysReachedBy(document);
        if (std::ranges::binary_search(keys, change.oldKey) && std::ranges::binary_search(keys, change.key)) {
            both += count;
        }
    }
    return both;
}

void TracedJoin::pass(TracedChange &change, LogEnd end, PathWalk &walk)
{
    using enum TracedChange::State;
    const bool isIn = isInDocuments(change, change.key, walk);
    const qint32 counted = isIn ? documentsOfBothKeys(change, walk) : 0;
    if (walk.isBlocked()) {
        return;
    }
    const bool isLater = end == LogEnd::Later;
    const RunningSum<qint32> &moved = table().moves()[change.key].sum;
    change.moved = (isLater ? moved.later : moved.atStartOfStretch()) - (walk.isDoubtful() ? 0 : counted);
    change.drift = isLater ? table().drift().later : table().drift().atStartOfStretch();
    const bool isDoubtful = walk.isDoubtful() || std::ranges::count(change.images, unknownRow) > 0;
    change.state = isDoubtful ? MaybeInDocuments : isIn ? InDocuments : InNoDocument;
    if (!m_tracesAll) {
        table().want(change.key, end, m_reader.now); // Drift on the way here may have outdated its N.
    }
}

void TracedJoin::scout(Trace &trace)
{
    // Each round of answers shows which groups lie one join further on, so the same entries are scouted again.
    qint32 epoch = trace.epoch;
    bool hasAskedForAll = true;
    for (size_t index = 0; Journal::Entry & entry : trace.journal.entries() | std::views::take(trace.needed)) {
        epoch += trace.end == LogEnd::Later && std::holds_alternative<Journal::Unseen>(entry) ? 1 : 0;
        if (index++ < trace.scouted) {
            continue;
        }
        PathWalk walk(m_graph, trace.end, epoch, PathWalk::Mode::Scouting, m_reader.now);
        if (const auto *rows = std::get_if<Journal::Rows>(&entry); rows && m_graph.movesDocuments(rows->role)) {
            effectOf(*rows, trace.end, walk);
        } else if (const auto *change = std::get_if<Journal::Change>(&entry)) {
            isInDocuments(**change, (*change)->key, walk);
            documentsOfBothKeys(**change, walk);
        }
        hasAskedForAll &= !walk.lacksQueuedGroup();
        trace.scouted += hasAskedForAll ? 1 : 0;
    }
}

bool TracedJoin::advance(Trace &trace)
{
    if (m_tracesAll) {
        trace.journal.seal();
        trace.needed = trace.journal.size();
    }
    const size_t neededBefore = trace.needed;
    for (std::deque<Journal::Entry> &entries = trace.journal.entries(); trace.needed > 0; --trace.needed) {
        PathWalk walk(m_graph, trace.end, trace.epoch, PathWalk::Mode::Exact, m_reader.now);
        if (const auto *rows = std::get_if<Journal::Rows>(&entries.front())) {
            pass(*rows, trace.end, walk);
        } else if (const auto *change = std::get_if<Journal::Change>(&entries.front())) {
            pass(**change, trace.end, walk);
        } else if (const auto *unseen = std::get_if<Journal::Unseen>(&entries.front())) {
            pass(*unseen, trace);
        } else {
            (*std::get<Journal::Action>(entries.front()))();
        }
        if (walk.isBlocked()) {
            break;
        }
        entries.pop_front();
        trace.scouted -= trace.scouted > 0 ? 1 : 0;
    }
    return trace.needed < neededBefore;
}

bool TracedJoin::advance(PreciseTime now)
{
    m_reader.now = now;
    std::erase_if(m_waitingLists, std::mem_fn(&std::weak_ptr<TracedChange>::expired));
    const bool isScoutingDue = !hasQueuedGroups() && m_tables[firstJoin()]->queue().size() < fewestCountsWorthAwaiting;
    bool hasMoved = false;
    for (Trace *trace : {&m_later, &m_earlier}) {
        hasMoved |= advance(*trace);
        if (isScoutingDue && trace->scouted < trace->needed) {
            scout(*trace);
        }
    }
    for (const auto &rows : m_graph.rows) {
        if (rows && m_later.needed + m_earlier.needed > 0) {
            rows->askForQuietGroups(m_reader);
        }
    }
    return hasMoved;
}

bool TracedJoin::hasQueuedGroups() const
{
    return std::ranges::any_of(m_graph.rows, [](const auto &rows) { return rows && rows->hasQueuedGroups(); });
}

void TracedJoin::addWantedRows(std::vector<WantedRows> &wanted) const
{
    for (const auto &rows : m_graph.rows) {
        for (size_t column = 0; rows && column < rows->joins().size(); ++column) {
            wanted.push_back(rows->wanted(column));
        }
    }
}

qint64 TracedJoin::takeRows(std::span<const FoundRows> &found, LogPosition position)
{
    qint64 groups = 0;
    for (const auto &rows : m_graph.rows) {
        for (size_t column = 0; rows && column < rows->joins().size(); ++column, found = found.subspan(1)) {
            if (!found.front().isReadable.empty()) {
                PendingRows pending{position, rows.get(), rows->take(column, found.front(), m_reader.epoch)};
                groups += pending.answer.firstAnswers;
                awaitReader(std::move(pending));
            }
        }
    }
    return groups;
}

void TracedJoin::takeCounts(std::span<const KeyTable::Answer> counted, LogPosition position)
{
    RowSet &primary = *m_graph.rows.front();
    if (!counted.empty() && primary.joins().size() == 1 && firstJoin() != m_graph.target) {
        awaitReader({position, &primary, primary.take(counted)});
    }
}

void TracedJoin::awaitReader(PendingRows pending)
{
    // A snapshot can lie before the end of the log as an earlier round saw it.
    const auto place = std::ranges::upper_bound(m_pendingRows, pending.position, {}, &PendingRows::position);
    m_pendingRows.insert(place, std::move(pending));
}

void TracedJoin::anchorRows(LogPosition read, PreciseTime now)
{
    m_reader.now = now;
    for (; !m_pendingRows.empty() && m_pendingRows.front().position <= read; m_pendingRows.pop_front()) {
        m_pendingRows.front().rows->anchor(m_pendingRows.front().answer, m_reader);
    }
}

void TracedJoin::askAgain()
{
    for (const PendingRows &pending : std::exchange(m_pendingRows, {})) {
        pending.rows->askAgain(pending.answer);
    }
}

qint64 TracedJoin::driftAtLastUnseen() const
{
    return m_driftAhead > 0 ? table().drift().later + m_driftAhead : m_driftAtLastUnseen;
}

size_t TracedJoin::idleRows() const
{
    return !m_tracesAll && m_waitingLists.empty() && m_later.needed == 0 ? m_later.journal.size() : 0;
}

size_t TracedJoin::bytes() const
{
    size_t bytes = (m_later.journal.size() + m_earlier.journal.size() + m_openStretch.size()) * sizeof(Journal::Entry);
    for (const auto &rows : m_graph.rows) {
        bytes += rows ? rows->bytes() : 0;
    }
    return bytes;
}

} // namespace joinwatch
