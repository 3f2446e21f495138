#include "app/search/compare/comparer.h"

#include "app/search/compare/field_names.h"
#include "app/search/compare/left_out.h"
#include "models/causes/search_cause.h"

namespace joinwatch::compare {
namespace {

bool judgesAlike(const FieldMap &first, const FieldMap &second)
{
    const auto essence = [](const std::pair<const ColumnId, FieldFit> &entry) {
        return std::tuple(entry.first, entry.second.field, entry.second.trust == FieldFit::Trust::Named);
    };
    return first.outerJoins == second.outerJoins && first.leftOut.size() == second.leftOut.size()
           && std::ranges::equal(first.fits, second.fits, {}, essence, essence);
}

const Document *documentOf(const QHash<Key, Document> &documents, const RowPlace &place)
{
    const auto found = documents.constFind(place.key);
    return found == documents.cend() ? nullptr : &*found;
}

RowReader::Limits limitsOf(Rigour rigour)
{
    return rigour == Rigour::Audit
               ? RowReader::Limits{.longestText = 65'536, .childRows = 500'000, .keepsRowsApart = true}
               : RowReader::Limits();
}

} // namespace

Comparer::Comparer(Session &session, const Pipeline &pipeline, DocumentIndex &index, const ChangeLog &log,
                   Rigour rigour)
    : m_tables(session, pipeline)
    , m_rigour(rigour)
    , m_reader(m_tables, limitsOf(rigour), RowReader::Memory::Forget)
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
    const std::vector<JoinedRow> rows = m_reader.read(places, std::nullopt);
    std::vector<Example> examples = examplesOf(places, rows);

    const std::optional<Identity> identityBefore = m_identity;
    if (!m_identity && agreementOf(m_tables.layout(), examples) == 0) {
        constexpr int documentsToIdentify = 50;
        const std::vector<Document> some = m_index.someDocuments(documentsToIdentify).value_or(std::vector<Document>());
        const std::vector<Example> discovered = discoverIdentity(some);
        if (m_identity) {
            examples =
                m_identity == Identity::expectedOf(m_tables.layout().front()) ? examples : examplesOf(places, rows);
            examples = examples.size() < discovered.size() ? discovered : examples;
        }
        m_hasForeignDocuments = !some.empty() && examples.empty();
    }
    if (!examples.empty()) {
        m_identity = identity();
        m_hasForeignDocuments = false;
    }

    std::erase_if(examples, [](const Example &example) { return !example.rows.front().isPresent(); });
    const FieldMap before = std::exchange(m_fields, learnFields(m_tables.layout(), examples, m_log, m_fields));
    std::vector<JoinedRow> withoutDocument;
    for (size_t index = 0; index < randomPlaces; ++index) {
        const bool isFound = std::ranges::any_of(
            examples, [&](const Example &example) { return example.rows.front().key == places[index].key; });
        const FieldMap unfiltered{.outerJoins = m_fields.outerJoins};
        const DocumentState without = judgeDocument(m_tables.layout(), unfiltered, rows[index], nullptr);
        if (!isFound && without.outcome == DocumentState::Outcome::Missing) {
            withoutDocument.push_back(rows[index]);
        }
    }
    m_sample = {.rows = static_cast<int>(randomPlaces), .missing = static_cast<int>(withoutDocument.size())};
    m_fields.leftOut = learnLeftOut(m_tables.layout(), examples, withoutDocument, m_fields.leftOut);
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
    std::vector<Example> best;
    int bestAgreement = 0;
    for (const Identity &form : possibleIdentities(primary, documents)) {
        std::vector<Subject> subjects;
        subjects.reserve(documents.size());
        for (const Document &document : documents) {
            subjects.push_back({form.nameOf(document).value_or(Name())});
        }
        const Named named = placesOf(form, subjects);
        m_reader.fetch(named.places, std::nullopt);
        std::vector<Example> examples;
        for (size_t index = 0; index < documents.size(); ++index) {
            JoinedRow rows;
            rowsOf(index, named, m_reader, rows);
            if (rows.front().isPresent()) {
                examples.push_back({std::move(rows), documents[index]});
            }
        }
        // Any field of small numbers names some rows, so without agreeing values it must be named like the key.
        const int agreement = agreementOf(m_tables.layout(), examples);
        const bool isLikely = form.keyFields.isEmpty()
                              || nameFitOf(primary, primary.key.front(), form.keyFields.first()) >= NameFit::Bare;
        if ((agreement > 0 || isLikely)
            && std::pair(agreement, examples.size()) > std::pair(bestAgreement, best.size())) {
            m_identity = form;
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

Cause Comparer::whyNotMeasured(int role) const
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
    if (!m_identity) {
        return role == 0 ? Cause() : Cause(SearchCause::NoDocumentYet);
    }
    // The changes of a link table show in the fields of the tables below it.
    const std::vector<int> shown = m_tables.layout()[role].isSet ? plan.subtreeOf(role) : std::vector{role};
    const bool hasFields = std::ranges::any_of(m_fields.fits, [&](const auto &entry) {
        const auto &[column, fit] = entry;
        return std::ranges::count(shown, column.role) > 0 && fit.trust != FieldFit::Trust::Named
               && std::ranges::count(m_tables.layout()[column.role].key, column.position) == 0;
    });
    return hasFields ? Cause() : Cause(SearchCause::NoFieldFits, {table});
}

std::vector<JoinCoverage> Comparer::coverage() const
{
    std::vector<JoinCoverage> joins;
    for (int role = 0; role < std::ssize(m_tables.layout()); ++role) {
        const TableLayout &table = m_tables.layout()[role];
        JoinCoverage &join = joins.emplace_back();
        for (int position = 0; position < std::ssize(table.columns); ++position) {
            const bool isKey = std::ranges::count(table.key, position) > 0;
            const auto fit = m_fields.fits.find({role, position});
            if (fit != m_fields.fits.end() && fit->second.trust != FieldFit::Trust::Named) {
                join.fields[table.columns[position].name] = fit->second.field;
            } else if (!isKey) {
                join.notCompared.append(table.columns[position].name);
            }
        }
        join.notMeasured = whyNotMeasured(role);
    }
    return joins;
}

std::vector<Comparer::Compared> Comparer::compare(const std::vector<RowPlace> &places)
{
    // Rows first, so that the sync has the time between the two reads on its side.
    std::vector<JoinedRow> rows = m_reader.read(places, learntColumns());
    const Documents documents = find(places, false);
    std::vector<Compared> compared;
    for (size_t index = 0; index < places.size(); ++index) {
        DocumentState state =
            judgeDocument(m_tables.layout(), m_fields, rows[index], documentOf(documents, places[index]), m_rigour);
        compared.push_back({std::move(rows[index]), std::move(state)});
    }
    return compared;
}

Comparer::Named Comparer::placesOf(const Identity &form, std::span<const Subject> subjects) const
{
    const Layout &layout = m_tables.layout();
    Named named{.firstPlaces = {0}};
    named.places.reserve(subjects.size());
    for (const Subject &subject : subjects) {
        for (const Key &key : subject.name.isEmpty() ? QList<Key>() : form.keysOf(layout.front(), subject.name)) {
            named.places.push_back({key, 0, subject.shard});
        }
        named.firstPlaces.push_back(named.places.size());
    }
    return named;
}

/// Those of the first place that is not known to be empty.
void Comparer::rowsOf(size_t subject, const Named &named, const RowReader &reader, JoinedRow &rows) const
{
    for (size_t place = named.firstPlaces[subject]; place < named.firstPlaces[subject + 1]; ++place) {
        reader.rowsAt(place, rows);
        if (rows.front().state != TableRow::State::Absent) {
            return;
        }
    }
    rows.assign(m_tables.layout().size(), {TableRow::State::Absent});
}

std::vector<Comparer::Examined> Comparer::examine(std::span<const Subject> subjects)
{
    const Named named = placesOf(identity(), subjects);
    m_reader.fetch(named.places, learntColumns());
    QList<Name> names;
    std::ranges::transform(subjects, std::back_inserter(names), &Subject::name);
    const QHash<Name, std::vector<Document>> found = findNamed(names, false);

    std::vector<Examined> all(subjects.size());
    for (size_t index = 0; index < subjects.size(); ++index) {
        Examined &examined = all[index];
        rowsOf(index, named, m_reader, examined.rows);
        examined.documents = found.value(subjects[index].name);
        const Document *document = examined.documents.empty() ? nullptr : &examined.documents.front();
        examined.state = judgeDocument(m_tables.layout(), m_fields, examined.rows, document, m_rigour);
        if (examined.state.outcome == DocumentState::Outcome::Same && examined.documents.size() <= 1) {
            continue;
        }
        for (size_t place = named.firstPlaces[index]; place < named.firstPlaces[index + 1]; ++place) {
            examined.keys.unite(m_reader.keysBehind(named.places[place]));
        }
    }
    return all;
}

RowReader Comparer::newScanReader()
{
    return {m_tables, limitsOf(m_rigour), RowReader::Memory::Keep};
}

std::vector<bool> Comparer::areSame(RowReader &reader, std::span<const Subject> subjects,
                                    std::span<const Document> documents,
                                    std::span<const std::optional<PackedRow>> primaryRows) const
{
    const Named named = placesOf(identity(), subjects);
    reader.fetch(named.places, learntColumns(), primaryRows);
    std::vector<bool> same(documents.size());
    JoinedRow rows;
    for (size_t index = 0; index < documents.size(); ++index) {
        rowsOf(index, named, reader, rows);
        const DocumentState state = judgeDocument(m_tables.layout(), m_fields, rows, &documents[index], m_rigour);
        same[index] = state.outcome == DocumentState::Outcome::Same && !state.isPartial;
    }
    return same;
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
    std::vector<RowPlace> requests;
    for (size_t index = 0; index < changes.size(); ++index) {
        const RowChange &change = changes[index];
        Sighting &sighting = sightings[index];
        for (const RowPlace &place : joined[index]) {
            if (const Document *document = documentOf(documents, place)) {
                sighting.documents.push_back(document);
            }
        }
        const bool hasDocuments = !sighting.documents.empty();
        if (m_tables.layout()[change.role].isSet
            || (!hasDocuments && (change.role > 0 || (change.kind == RowChange::Kind::Delete && !m_identity)))) {
            continue;
        }
        states[index] = judgeArrival(m_tables.layout(), m_fields, m_log, change, sighting);
        if (states[index].arrival != Arrival::Arrived || sighting.documents.size() > 1) {
            open.push_back(index);
            requests.push_back(changed[index]);
        }
    }
    std::vector<JoinedRow> rows = m_reader.read(requests, learntColumns());
    for (size_t request = 0; request < open.size(); ++request) {
        const size_t index = open[request];
        sightings[index].rows = std::move(rows[request]);
        states[index] = judgeArrival(m_tables.layout(), m_fields, m_log, changes[index], sightings[index]);
    }
    judgeSets(changes, joined, documents, states);
    m_computedFields.judge(m_fields, changes, states);
    return states;
}

/// A change in a child table is judged by the whole sets of its documents, of which the worst counts.
void Comparer::judgeSets(std::span<const RowChange> changes, const std::vector<std::vector<RowPlace>> &joined,
                         const Documents &documents, std::vector<ArrivalState> &states)
{
    std::vector<size_t> owners;
    std::vector<RowPlace> places;
    for (size_t index = 0; index < changes.size(); ++index) {
        for (const RowPlace &place : joined[index]) {
            if (m_tables.layout()[changes[index].role].isSet && documents.contains(place.key)) {
                owners.push_back(index);
                places.push_back(place);
            }
        }
    }
    const std::vector<JoinedRow> rows = m_reader.read(places, learntColumns());
    for (size_t place = 0; place < places.size(); ++place) {
        ArrivalState state = judgeArrivalInSet(m_tables.layout(), m_fields, m_log, changes[owners[place]], rows[place],
                                               *documentOf(documents, places[place]));
        if (states[owners[place]].arrival == Arrival::Unclear || state.arrival == Arrival::Waiting) {
            states[owners[place]] = std::move(state);
        }
    }
}

Comparer::Documents Comparer::find(const std::vector<RowPlace> &places, bool withAllFields)
{
    const Identity form = identity();
    QHash<Name, Key> keys;
    for (const RowPlace &place : places) {
        keys[form.nameOf(m_tables.layout().front(), place.key)] = place.key;
    }
    Documents documents;
    for (auto [name, found] : findNamed(keys.keys(), withAllFields).asKeyValueRange()) {
        if (keys.contains(name)) {
            documents[keys[name]] = std::move(found.back());
        }
    }
    return documents;
}

QHash<Name, std::vector<Document>> Comparer::findNamed(const QList<Name> &names, bool withAllFields)
{
    QHash<Name, std::vector<Document>> documents;
    if (names.isEmpty()) {
        return documents;
    }
    const Identity form = identity();
    const DocumentQuery query{form.keyFields, names, withAllFields ? std::nullopt : std::optional(neededFields())};
    for (Document &document : m_index.find(query)) {
        if (const std::optional<Name> name = form.nameOf(document)) {
            documents[*name].push_back(std::move(document));
        }
    }
    return documents;
}

QStringList Comparer::neededFields() const
{
    QStringList fields = identity().keyFields;
    for (const auto &[column, fit] : m_fields.fits) {
        fields.append(fit.field);
    }
    fields.removeDuplicates();
    return fields;
}

std::set<ColumnId> Comparer::learntColumns() const
{
    std::set<ColumnId> columns;
    for (const auto &[column, fit] : m_fields.fits) {
        columns.insert(column);
    }
    for (const LeftOut &rule : m_fields.leftOut) {
        columns.insert(rule.column);
    }
    return columns;
}

} // namespace joinwatch::compare
