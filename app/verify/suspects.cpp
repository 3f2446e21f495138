#include "app/verify/suspects.h"

#include "models/core/format.h"
#include "models/core/text.h"

namespace joinwatch::verify {
namespace {

using Outcome = compare::DocumentState::Outcome;

constexpr compare::ColumnId wholeDocument{0, ChangeReader::wholeRow};

WrongDocument::Kind faultOf(Outcome outcome)
{
    using Kind = WrongDocument::Kind;
    return outcome == Outcome::Missing ? Kind::Missing : outcome == Outcome::Extra ? Kind::Extra : Kind::Stale;
}

LostChange::Kind statementOf(RowChange::Kind kind)
{
    using Kind = LostChange::Kind;
    return kind == RowChange::Kind::Insert   ? Kind::Insert
           : kind == RowChange::Kind::Delete ? Kind::Delete
                                             : Kind::Update;
}

} // namespace

Suspects::Suspects(const compare::Comparer &comparer, Verification &result)
    : m_comparer(comparer)
    , m_result(result)
    , m_histories(comparer.tables().layout())
{}

std::vector<Suspects::Subject> Suspects::subjects() const
{
    std::vector<Subject> all;
    all.reserve(m_suspects.size());
    for (const auto &[name, suspect] : m_suspects) {
        all.push_back({name});
    }
    return all;
}

std::vector<Suspects::Difference> Suspects::differencesIn(const Examined &examined, LogMoment seen) const
{
    const Outcome outcome = examined.state.outcome;
    if (outcome == Outcome::Missing || outcome == Outcome::Extra || examined.documents.size() > 1) {
        return {{wholeDocument, examined.documents.size(), examined.rows.front().isPresent() ? 1U : 0U, seen}};
    }
    std::vector<Difference> differences;
    for (const compare::ColumnId column : examined.state.differing) {
        const QString &field = m_comparer.fields().fits.at(column).field;
        differences.push_back({column, qHash(examined.documents.front().valueOf(field).text()),
                               qHash(examined.rows[column.role].valueAt(column.position).text()), seen});
    }
    return differences;
}

void Suspects::add(const compare::Name &name, const Examined &examined, LogMoment seen)
{
    Suspect suspect{faultOf(examined.state.outcome), differencesIn(examined, seen), examined.state.following,
                    examined.state.mixedUp};
    if (suspect.differences.empty()) {
        return;
    }
    suspect.rows = m_histories.watch(examined.keys, seen.position);
    if (suspect.kind == WrongDocument::Kind::Missing) {
        for (const compare::LeftOut &rule : m_comparer.fields().leftOut) {
            if (rule.covers(examined.rows)) {
                suspect.excuses.push_back(rule.column);
            }
        }
        for (const int role : m_comparer.tables().layout().front().children) {
            if (examined.rows[role].state == compare::TableRow::State::Absent
                && !m_comparer.fields().outerJoins.contains(role)) {
                suspect.excuses.push_back({role, ChangeReader::wholeRow});
            }
        }
    }
    m_suspects.try_emplace(name, std::move(suspect));
}

/// Only what differed at the first look is followed. A later difference comes of a later change.
void Suspects::update(const compare::Name &name, const Examined &examined, LogMoment seen)
{
    const auto entry = m_suspects.find(name);
    Suspect &suspect = entry->second;
    if (examined.state.outcome == Outcome::Unknown) {
        return;
    }
    std::vector<Difference> lasting;
    const std::vector<Difference> present = differencesIn(examined, seen);
    for (const Difference &before : suspect.differences) {
        const auto now = std::ranges::find(present, before.column, &Difference::column);
        if (now == present.end()) {
            m_arrived.push_back({suspect.rows, before.since.time});
        } else if (now->field == before.field) {
            lasting.push_back(before);
        } else if (now->row == before.row) {
            lasting.push_back(*now);
        } else {
            suspect.isFollowed = true;
        }
    }
    suspect.differences = std::move(lasting);
    if (suspect.differences.empty()) {
        m_result.late += suspect.isFollowed ? 1 : 0;
        m_suspects.erase(entry);
    }
}

bool Suspects::hasPassed(Difference &difference, const Suspect &suspect, const SyncProgress &progress,
                         const ChangeReader &log, PreciseTime now) const
{
    const bool isMixedUp = std::ranges::count(suspect.mixedUp, difference.column) > 0;
    std::vector<RowHistories::Change> changes;
    for (const compare::ColumnId column : isMixedUp ? suspect.mixedUp : std::vector{difference.column}) {
        std::ranges::copy(m_histories.changesBehind(column, suspect.rows), std::back_inserter(changes));
    }
    if (!changes.empty()) {
        const auto &[moment, role, kind, logged] =
            *std::ranges::max_element(changes, {}, &RowHistories::Change::moment);
        difference.lost = {secondOf(moment.time), m_result.tables[role], statementOf(logged),
                           log.fileNameOf(moment.position), moment.position.offset};
        // The primary row has come into the index, or there would be no document to be stale.
        difference.blamed = role == 0 && kind == RowChange::Kind::Insert ? difference.column.role : role;
    } else if (log.isFromOldest() && !log.lastUnnamed() && progress.owesNothingBefore(log.start().time, now)) {
        return true; // No logged change can explain it.
    }
    // The change may lie before the log that was read, or be one whose rows the log does not name.
    if (changes.empty() || log.lastUnnamed()) {
        const LogMoment latest = log.lastUnnamed() ? std::min(log.lastUnnamed()->first, difference.since) : log.start();
        changes.push_back({latest, difference.column.role});
    }
    return std::ranges::all_of(changes, [&](const RowHistories::Change &change) {
        return progress.hasPassed(change.role, change.moment, now);
    });
}

/// Any change of a document's rows may have had the sync write all of it, so the latest is what took that long.
void Suspects::noteArrivals(SyncProgress &progress, const ChangeReader *log, PreciseTime now)
{
    for (const Arrived &arrived : std::exchange(m_arrived, {})) {
        PreciseTime changed = log && !log->lastUnnamed() ? log->start().time : arrived.differedSince;
        for (const RowHistories::Row row : arrived.rows) {
            changed = std::max(changed, row->latest);
        }
        progress.noteArrival(changed, now);
    }
}

void Suspects::judge(SyncProgress &progress, const ChangeReader *log, PreciseTime now, Milliseconds grace)
{
    noteArrivals(progress, log, now);
    for (auto entry = m_suspects.begin(); entry != m_suspects.end();) {
        Suspect &suspect = entry->second;
        for (Difference &difference : suspect.differences) {
            const bool isPassed = log && hasPassed(difference, suspect, progress, *log, now);
            difference.passedSince = isPassed ? difference.passedSince.value_or(now) : std::optional<PreciseTime>();
            difference.isWrong = now - difference.passedSince.value_or(now) >= grace;
        }
        if (std::ranges::all_of(suspect.differences, &Difference::isWrong)) {
            report(entry->first, suspect);
            entry = m_suspects.erase(entry);
        } else {
            ++entry;
        }
    }
}

void Suspects::giveUp()
{
    for (auto &[name, suspect] : m_suspects) {
        if (std::ranges::none_of(suspect.differences, &Difference::isWrong)) {
            m_result.addUndecided(documentOf(name, suspect));
        } else {
            std::erase_if(suspect.differences, [](const Difference &difference) { return !difference.isWrong; });
            report(name, suspect);
        }
    }
    m_suspects.clear();
    m_arrived.clear();
    m_histories.clear();
}

WrongDocument Suspects::documentOf(const compare::Name &name, const Suspect &suspect) const
{
    WrongDocument document{.id = name.join(u','), .kind = suspect.kind};
    const auto &fits = m_comparer.fields().fits;
    for (const Difference &difference : suspect.differences) {
        if (difference.column != wholeDocument) {
            document.fields.append(fits.at(difference.column).field);
        } else if (suspect.kind == WrongDocument::Kind::Stale) {
            document.fields.append(QStringLiteral("_id")); // The row has several documents.
        }
        document.joins.append(m_result.tables[difference.blamed]);
        document.lost = std::max(document.lost, difference.lost);
    }
    for (const compare::ColumnId column : suspect.following) {
        document.fields.append(fits.at(column).field);
    }
    document.joins.removeDuplicates();
    return document;
}

void Suspects::report(const compare::Name &name, const Suspect &suspect)
{
    for (const compare::ColumnId excuse : suspect.excuses) {
        ++m_excuses[excuse];
    }
    m_result.add(documentOf(name, suspect));
}

QStringList Suspects::hints() const
{
    QStringList hints;
    for (const auto &[column, documents] : m_excuses) {
        const QString count = formatExact(static_cast<double>(documents));
        const QString &table = m_result.tables[column.role];
        hints.append(
            column.position == ChangeReader::wholeRow
                ? Text::tr(
                      "Missing documents that have no row in %1: %2. If the sync makes none without one, give that "
                      "join inner = true before you repair them.")
                      .arg(table, count)
                : Text::tr("Missing documents with a value in %1.%2 that no document was seen to have: %3. If the sync "
                           "leaves such rows out, give the pipeline that filter before you repair them.")
                      .arg(table, m_comparer.tables().layout()[column.role].columns[column.position].name, count));
    }
    return hints;
}

} // namespace joinwatch::verify
