#include "app/search/compare/comparer.h"

#include "app/search/compare/field_names.h"
#include "models/causes/search_cause.h"

namespace joinwatch::compare {
namespace {

bool judgesAlike(const FieldMap &first, const FieldMap &second)
{
    const auto essence = [](const std::pair<const ColumnId, FieldFit> &entry) {
        return std::tuple(entry.first, entry.second.field, entry.second.trust == FieldFit::Trust::Named);
    };
    return first.outerJoins == second.outerJoins && std::ranges::equal(first.fits, second.fits, {}, essence, essence);
}

const Document *documentOf(const QHash<Key, Document> &documents, const RowPlace &place)
{
    const auto found = documents.constFind(place.key);
    return found == documents.cend() ? nullptr : &*found;
}

} // namespace

Comparer::Comparer(Session &session, const Pipeline &pipeline, DocumentIndex &index, const ChangeLog &log)
    : m_tables(session, pipeline)
    , m_index(index)
    , m_log(log)
{}

bool Comparer::learn(int documents)
{
    if (!m_tables.hasKeyIndex(0)) {
        return false;
    }
    std::vector<RowPlace> places = m_chooser.atRandom(documents);
    const size_t randomPlaces = places.size();
    for (const RowPlace &place : loggedRows(documents / 4)) {
        if (std::ranges::count(places, place.key, &RowPlace::key) == 0) {
            places.push_back(place);
        }
    }
    const std::vector<JoinedRow> rows = readJoined(places, true);
    std::vector<Example> examples = examplesOf(places, rows);

    const std::optional<Identity> identityBefore = m_identity;
    if (!m_identity && agreementOf(m_tables.layout(), examples) == 0) {
        constexpr int documentsToIdentify = 50;
        const std::vector<Document> some = m_index.someDocuments(documentsToIdentify).value_or(std::vector<Document>());
        const std::vector<Example> discovered = discoverIdentity(some);
        if (m_identity) {
            examples = m_identity == Identity() ? examples : examplesOf(places, rows);
            examples = examples.size() < discovered.size() ? discovered : examples;
        }
        m_hasForeignDocuments = !some.empty() && examples.empty();
    }
    if (!examples.empty()) {
        m_identity = m_identity.value_or(Identity());
        m_hasForeignDocuments = false;
    }

    std::erase_if(examples, [](const Example &example) { return !example.rows.front().isPresent(); });
    const FieldMap before = std::exchange(m_fields, learnFields(m_tables.layout(), examples, m_log, m_fields));
    m_sample = {};
    for (size_t index = 0; index < randomPlaces; ++index) {
        const bool isFound = std::ranges::any_of(
            examples, [&](const Example &example) { return example.rows.front().key == places[index].key; });
        const DocumentState without = judgeDocument(m_tables.layout(), m_fields, rows[index], nullptr);
        ++m_sample.rows;
        m_sample.missing += !isFound && without.outcome == DocumentState::Outcome::Missing ? 1 : 0;
    }
    return m_identity != identityBefore || !judgesAlike(before, m_fields);
}

/// Rows whose changes say most: where a column that has no sure field changed, old values may show which it is.
std::vector<RowPlace> Comparer::loggedRows(int most)
{
    constexpr int rowsPerColumn = 8;
    std::map<std::pair<int, QString>, int> taken;
    std::set<RowPlace> changed;
    for (const RowChange &change : m_log.changes()) {
        bool isWanted = !m_identity && change.role == 0 && taken[{0, {}}]++ < rowsPerColumn;
        for (const RowChange::Column &column : change.columns) {
            const auto fit = m_fields.fits.find({change.role, m_tables.layout()[change.role].positionOf(column.name)});
            const bool isUnsure = fit == m_fields.fits.end() || fit->second.trust != FieldFit::Trust::Exact;
            isWanted |= change.kind == RowChange::Kind::Update && isUnsure
                        && taken[{change.role, column.name}]++ < rowsPerColumn;
        }
        if (isWanted && std::ssize(changed) < most) {
            changed.insert(m_tables.placeOf(change));
        }
    }
    std::vector<RowPlace> places;
    for (const std::vector<RowPlace> &joined : m_chooser.joinedTo({changed.begin(), changed.end()})) {
        places.insert(places.end(), joined.begin(), joined.end());
    }
    return places;
}

std::vector<Example> Comparer::examplesOf(const std::vector<RowPlace> &places, const std::vector<JoinedRow> &rows)
{
    const Documents documents = find(places, true);
    std::vector<Example> examples;
    for (size_t index = 0; index < places.size(); ++index) {
        if (const Document *document = documentOf(documents, places[index])) {
            examples.push_back({rows[index], *document});
        }
    }
    return examples;
}

/// Tries each way in which the documents could name rows, and keeps the one whose rows are most like them.
std::vector<Example> Comparer::discoverIdentity(const std::vector<Document> &documents)
{
    const TableLayout &primary = m_tables.layout().front();
    const std::vector<Identity> identities = possibleIdentities(primary, documents);
    std::vector<RowPlace> places;
    for (const Identity &identity : identities) {
        for (const Document &document : documents) {
            places.push_back({identity.keyOf(document, std::ssize(primary.key)).value_or(Key())});
        }
    }
    const std::vector<JoinedRow> rows = readJoined(places, true);

    std::vector<Example> best;
    int bestAgreement = 0;
    auto row = rows.begin();
    for (const Identity &identity : identities) {
        std::vector<Example> examples;
        for (const Document &document : documents) {
            if (const JoinedRow &joined = *row++; joined.front().isPresent()) {
                examples.push_back({joined, document});
            }
        }
        // Any field of small numbers names some rows, so without agreeing values it must be named like the key.
        const int agreement = agreementOf(m_tables.layout(), examples);
        const bool isLikely = identity.keyFields.isEmpty()
                              || nameFitOf(primary, primary.key.front(), identity.keyFields.first()) >= NameFit::Bare;
        if ((agreement > 0 || isLikely)
            && std::pair(agreement, examples.size()) > std::pair(bestAgreement, best.size())) {
            m_identity = identity;
            bestAgreement = agreement;
            best = std::move(examples);
        }
    }
    return best;
}

Cause Comparer::obstacle() const
{
    const QString table = m_tables.plan().pipeline.primary().label();
    if (!m_tables.hasKeyIndex(0)) {
        return {SearchCause::KeyNotIndexed, {table}};
    }
    if (m_reader.hasManyRowsPerKey(0)) {
        return {SearchCause::ManyRowsPerKey, {table}};
    }
    return m_hasForeignDocuments ? Cause(SearchCause::DocumentsNameNoRow, {table}) : Cause();
}

Cause Comparer::whyNotMeasured(int role, bool hasFields) const
{
    const JoinPlan &plan = m_tables.plan();
    const QString table = plan.pipeline.roles[role].label();
    if (Cause cause = obstacle(); !cause.isEmpty()) {
        return cause;
    }
    if (!m_tables.hasKeyIndex(role)) {
        return {SearchCause::KeyNotIndexed, {table}};
    }
    if (m_reader.hasManyRowsPerKey(role)) {
        return {SearchCause::ManyRowsPerKey, {table}};
    }
    for (const int step : plan.pathTo(role)) {
        if (!m_tables.hasForeignKeyIndex(step)) {
            return {SearchCause::JoinNotIndexed, {plan.pipeline.roles[step].label()}};
        }
    }
    for (const QString &column : plan.roles[role].key) {
        if (plan.roles[role].tables.front().column(column).kind == ColumnKind::Binary) {
            return {SearchCause::BinaryKey, {table}};
        }
    }
    if (!m_identity) {
        return role == 0 ? Cause() : Cause(SearchCause::NoDocumentYet);
    }
    return hasFields ? Cause() : Cause(SearchCause::NoFieldFits, {table});
}

std::vector<JoinCoverage> Comparer::coverage() const
{
    std::vector<JoinCoverage> joins;
    for (int role = 0; role < std::ssize(m_tables.layout()); ++role) {
        const TableLayout &table = m_tables.layout()[role];
        JoinCoverage &join = joins.emplace_back();
        bool hasFields = false;
        for (int position = 0; position < std::ssize(table.columns); ++position) {
            const bool isKey = std::ranges::count(table.key, position) > 0;
            const auto fit = m_fields.fits.find({role, position});
            if (fit != m_fields.fits.end() && fit->second.trust != FieldFit::Trust::Named) {
                join.fields[table.columns[position].name] = fit->second.field;
                hasFields |= !isKey;
            } else if (!isKey) {
                join.notCompared.append(table.columns[position].name);
            }
        }
        join.notMeasured = whyNotMeasured(role, hasFields);
    }
    return joins;
}

std::vector<Comparer::Compared> Comparer::compare(const std::vector<RowPlace> &places)
{
    // Rows first, so that the sync has the time between the two reads on its side.
    std::vector<JoinedRow> rows = readJoined(places, false);
    const Documents documents = find(places, false);
    std::vector<Compared> compared;
    for (size_t index = 0; index < places.size(); ++index) {
        DocumentState state =
            judgeDocument(m_tables.layout(), m_fields, rows[index], documentOf(documents, places[index]));
        compared.push_back({std::move(rows[index]), std::move(state)});
    }
    return compared;
}

std::vector<ArrivalState> Comparer::arrivalsOf(std::span<const RowChange> changes)
{
    std::vector<RowPlace> changed;
    for (const RowChange &change : changes) {
        changed.push_back(m_tables.placeOf(change));
    }
    const std::vector<std::vector<RowPlace>> joined = m_chooser.joinedTo(changed);
    std::vector<RowPlace> places;
    for (const std::vector<RowPlace> &ofChange : joined) {
        places.insert(places.end(), ofChange.begin(), ofChange.end());
    }
    const Documents documents = find(places, false);

    // A change that its documents show in full needs no row, so a healthy sync costs MySQL next to nothing.
    std::vector<Sighting> sightings(changes.size(), {.rows = JoinedRow(m_tables.layout().size())});
    std::vector<ArrivalState> states(changes.size());
    std::vector<size_t> open;
    std::vector<RowReader::Request> requests;
    for (size_t index = 0; index < changes.size(); ++index) {
        const RowChange &change = changes[index];
        Sighting &sighting = sightings[index];
        for (const RowPlace &place : joined[index]) {
            if (const Document *document = documentOf(documents, place)) {
                sighting.documents.push_back(document);
            }
        }
        const bool hasDocuments = !sighting.documents.empty();
        if (!hasDocuments && (change.role > 0 || (change.kind == RowChange::Kind::Delete && !m_identity))) {
            continue;
        }
        states[index] = judgeArrival(m_tables.layout(), m_fields, m_log, change, sighting);
        if (states[index].arrival != Arrival::Arrived || sighting.documents.size() > 1) {
            open.push_back(index);
            requests.push_back({changed[index], !hasDocuments});
        }
    }
    std::vector<JoinedRow> rows = m_reader.read(requests, learntColumns());
    for (size_t request = 0; request < open.size(); ++request) {
        const size_t index = open[request];
        sightings[index].rows = std::move(rows[request]);
        states[index] = judgeArrival(m_tables.layout(), m_fields, m_log, changes[index], sightings[index]);
    }
    return states;
}

Comparer::Documents Comparer::find(const std::vector<RowPlace> &places, bool withAllFields)
{
    QSet<Key> keys;
    for (const RowPlace &place : places) {
        keys.insert(place.key);
    }
    if (keys.isEmpty()) {
        return {};
    }
    const Identity identity = m_identity.value_or(Identity());
    DocumentQuery query = identity.queryFor(keys.values());
    if (!withAllFields) {
        query.fields = identity.keyFields;
        for (const auto &[column, fit] : m_fields.fits) {
            query.fields->append(fit.field);
        }
        query.fields->removeDuplicates();
    }

    // An id is not split again, since a key may hold the separator.
    QHash<QStringList, Key> keysAsAsked;
    for (const Key &key : std::as_const(keys)) {
        keysAsAsked[identity.queryFor({key}).keys.first()] = key;
    }
    Documents documents;
    for (Document &document : m_index.find(query)) {
        const std::optional<Key> asAsked =
            identity.keyFields.isEmpty() ? Key{document.id} : identity.keyOf(document, identity.keyFields.size());
        if (asAsked && keysAsAsked.contains(*asAsked)) {
            documents[keysAsAsked[*asAsked]] = std::move(document);
        }
    }
    return documents;
}

std::vector<JoinedRow> Comparer::readJoined(const std::vector<RowPlace> &places, bool withAllColumns)
{
    std::vector<RowReader::Request> requests;
    requests.reserve(places.size());
    for (const RowPlace &place : places) {
        requests.push_back({place});
    }
    return m_reader.read(requests, withAllColumns ? std::nullopt : std::optional(learntColumns()));
}

std::set<ColumnId> Comparer::learntColumns() const
{
    std::set<ColumnId> columns;
    for (const auto &[column, fit] : m_fields.fits) {
        columns.insert(column);
    }
    return columns;
}

} // namespace joinwatch::compare
