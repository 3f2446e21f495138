#include "app/verify/verifier.h"

#include "app/verify/field_coverage.h"
#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"

#include <QScopeGuard>

#include <random>

namespace joinwatch::verify {
namespace {

/// More are settled before the comparison goes on, so that an index that is all wrong takes no more memory.
constexpr qsizetype mostSuspects = 50'000;
constexpr Seconds pollInterval{2};
/// Larger pages save few requests, and take more memory.
constexpr qsizetype documentsPerPage = 4000;
/// At full speed. One waits for MySQL while the other compares.
constexpr size_t pagesAtOnce = 2;

QString countText(qint64 count)
{
    return formatExact(static_cast<double>(count));
}

} // namespace

Verifier::Verifier(const Pipeline &pipeline, const VerifyRequest &request, Server &server, SearchBackend &search,
                   SearchReport report, OnProgress onProgress)
    : m_server(server)
    , m_search(search)
    , m_report(std::move(report))
    , m_onProgress(std::move(onProgress))
    , m_pace(server, request.isFullSpeed,
             [this](bool isBusy) {
                 m_progress.isYielding = isBusy;
                 m_onProgress(m_progress);
             })
    , m_comparer(server.foreground(), pipeline, search.documents(), m_log, compare::Rigour::Audit)
    , m_keys(m_comparer.tables(), server.foreground(), m_pace)
    , m_result{.request = request}
    , m_pollDue(pollInterval)
{
    std::ranges::transform(pipeline.roles, std::back_inserter(m_result.tables), &Role::label);
}

Verification Verifier::run()
{
    const VerifyRequest &request = m_result.request;
    const auto started = SteadyClock::now();
    bool isPrepared = false;
    try {
        // First, since the log's old values help to learn a field that is stale in most documents.
        std::vector<QSet<compare::Key>> changed =
            request.changedSince ? readChangedKeys(*request.changedSince) : std::vector<QSet<compare::Key>>();
        learn();
        isPrepared = true;
        if (request.changedSince) {
            examineChosen(chooseChanged(std::move(changed)));
        } else if (request.sample) {
            examineChosen(chooseSample(*request.sample));
        } else {
            compareAll();
        }
        settle();
        pollSearch();
    } catch (const Error &error) {
        if (!isPrepared && !m_server.isStopping()) {
            throw;
        }
        m_result.cutShort = error.message();
    }
    finish();
    noteComputedFields(m_comparer, m_result);
    m_result.took = SteadyClock::now() - started;
    return std::move(m_result);
}

void Verifier::learn()
{
    m_pace.persist([this] { m_comparer.learn(m_search.documentsToLearnFrom()); });
    if (const Cause obstacle = m_comparer.obstacle(); !obstacle.isEmpty()) {
        throw Error(describe(obstacle));
    }
    describeFields(m_comparer, m_result);
}

/// Before the first of them is searched for.
void Verifier::announce(qint64 documents)
{
    m_progress.stage = VerifyProgress::Stage::Comparing;
    m_progress.expected = documents;
    if (const auto metering = m_search.documents().metering()) {
        m_progress.quota = Text::tr("This will spend about %1 searches of the application's quota, and more to check "
                                    "differences again.")
                               .arg(countText(documents / metering->keysPerSearch + 1));
    }
    goOn();
}

/// The first pass compares, and the second finds what only its own side has. A document does not say in which shard
/// its row is, so with many shards the rows lead.
void Verifier::compareAll()
{
    constexpr size_t mostShardsToAskAll = 8;
    const bool rowsLead = m_comparer.tables().shardsOf(0).size() > mostShardsToAskAll;
    m_result.expected = m_comparer.tables().plan().roles.front().estimatedRows();
    announce(m_result.expected);
    m_rowsAhead.emplace(m_comparer, m_keys, m_seen);
    if (rowsLead) {
        compareUnseenRows();
    }
    scanIndex(!rowsLead);
    if (!rowsLead) {
        compareUnseenRows();
    }
}

void Verifier::compareUnseenRows()
{
    const compare::Identity identity = m_comparer.identity();
    const auto examineUnseen = [&](const QList<compare::Key> &keys, int shard) {
        std::vector<Subject> unseen;
        for (const compare::Key &key : keys) {
            compare::Name name = identity.nameOf(m_comparer.tables().layout().front(), key);
            if (m_seen.insert(name)) {
                unseen.push_back({std::move(name), shard});
            }
        }
        examine(unseen, Counted::IfItExists);
    };
    m_rowsAhead->takeRest(examineUnseen);
    m_keys.overDocuments(examineUnseen);
}

/// At full speed, pages are compared while the next is fetched. A page that a dropped connection took cannot be
/// asked for again, so the scan then starts over and passes over what it has seen.
void Verifier::scanIndex(bool isFirstPass)
{
    compare::DocumentIndex &index = m_search.documents();
    while (m_sieves.size() < (m_pace.isFullSpeed() ? pagesAtOnce : 1)) {
        m_sieves.push_back({m_comparer.newScanReader()});
    }
    size_t pages = 0;
    const auto onPage = [&](compare::DocumentIndex::Page page) {
        Sieve &sieve = m_sieves[pages++ % m_sieves.size()];
        takeSifted(sieve);
        sieve.sifted = std::async(std::launch::async, [this, &sieve, isFirstPass, read = std::move(page)] {
            interruptMysqlOn(m_server.stopToken());
            return sift(sieve, read(), isFirstPass);
        });
        if (!m_pace.isFullSpeed()) {
            takeSifted(sieve);
        }
    };
    const auto scan = [&] {
        const auto startOver = qScopeGuard([&isFirstPass] { isFirstPass = false; });
        try {
            index.scan(m_comparer.neededFields(), documentsPerPage, onPage);
        } catch (const SearchError &error) {
            if (error.kind != SearchError::Kind::Rejected && error.kind != SearchError::Kind::Denied) {
                throw;
            }
            // Where searches are paid for, that is how the service is, and nothing that the user could mend.
            m_result.looksForExtra = false;
            (index.metering() ? m_result.notes : m_result.doubts)
                .append(
                    joinSentences({error.message(), Text::tr("So extra documents were not looked for. --changed-since "
                                                             "finds those of the rows deleted in that time.")}));
        }
    };
    m_pace.persist(scan, [this] { return m_result.checked; });
    for (Sieve &sieve : m_sieves) {
        takeSifted(sieve);
    }
    m_sieves.clear();
    examine(std::exchange(m_differing, {}), Counted::Already);
}

Verifier::Sifted Verifier::sift(Sieve &sieve, std::vector<compare::Document> documents, bool expectsNew)
{
    Sifted sifted;
    const Unseen unseen = keepUnseen(documents, expectsNew, sifted);
    for (size_t first = 0; first < documents.size();) {
        m_pace.persistSized(sieve.size, [&](size_t most) {
            const size_t count = std::min(most, documents.size() - first);
            const std::vector<bool> same = m_comparer.areSame(
                sieve.reader, std::span(unseen.subjects).subspan(first, count),
                std::span(documents).subspan(first, count), std::span(unseen.rows).subspan(first, count));
            for (size_t index = 0; index < count; ++index) {
                if (!same[index]) {
                    sifted.differing.push_back(unseen.subjects[first + index]);
                }
            }
            first += count;
            return count;
        });
    }
    sifted.documents = std::ssize(documents);
    return sifted;
}

Verifier::Unseen Verifier::keepUnseen(std::vector<compare::Document> &documents, bool expectsNew, Sifted &sifted)
{
    const compare::Identity identity = m_comparer.identity();
    Unseen unseen;
    unseen.subjects.reserve(documents.size());
    unseen.rows.reserve(documents.size());
    const std::scoped_lock lock(m_seenMutex);
    std::erase_if(documents, [&](const compare::Document &document) {
        std::optional<compare::Name> name = identity.nameOf(document);
        if (!name) {
            sifted.foreign += m_seen.insert({document.id, QString()}) ? 1 : 0;
            return true;
        }
        std::optional<compare::PackedRow> row = m_rowsAhead->take(*name);
        const bool isNew = m_seen.insert(*name);
        if (isNew) {
            unseen.subjects.push_back({std::move(*name)});
            unseen.rows.push_back(std::move(row));
        } else if (expectsNew) {
            sifted.differing.push_back({std::move(*name)}); // A second document of one row.
        }
        return !isNew;
    });
    return unseen;
}

/// The scan shows the index as it was at its start, so most differences in it are gone at a second look.
void Verifier::takeSifted(Sieve &sieve)
{
    if (!sieve.sifted.valid()) {
        return;
    }
    Sifted sifted = sieve.sifted.get();
    m_result.checked += sifted.documents;
    m_foreign += sifted.foreign;
    std::ranges::move(sifted.differing, std::back_inserter(m_differing));
    if (m_differing.size() >= m_lookSize.value()) {
        examine(std::exchange(m_differing, {}), Counted::Already);
    }
    goOn();
}

std::vector<QSet<compare::Key>> Verifier::readChangedKeys(Seconds since)
{
    const Time from = secondOf(m_server.now()) - since;
    m_historyFrom = std::min(from, secondOf(m_server.now()) - Watch::historyForStatus);
    std::vector<QSet<compare::Key>> keys(m_result.tables.size());
    ChangeReader log(m_server, m_comparer.tables(), m_pace, from,
                     {.onTouch =
                          [&keys](const ChangeReader::Touch &touch) {
                              for (const compare::Key &key : touch.row.keys) {
                                  keys[touch.row.role].insert(key);
                              }
                          },
                      .onSample =
                          [this](const RowChange &sample, LogMoment) {
                              m_log.add(sample);
                          }});
    log.readToEnd();
    if (log.start().time > from) {
        m_result.doubts.append(Text::tr("The binlog reaches back only %1, so earlier changes were not checked.")
                                   .arg(formatDuration(m_server.now() - log.start().time)));
    }
    if (const auto &unnamed = log.lastUnnamed()) {
        m_result.doubts.append(joinSentences(
            {Text::tr("The binlog does not name the rows of every change, so only a verify of everything is sure."),
             describe(unnamed->second)}));
    }
    return keys;
}

std::vector<Verifier::Subject> Verifier::chooseChanged(std::vector<QSet<compare::Key>> keysByRole)
{
    std::vector<Subject> subjects;
    for (const compare::Key &key : m_keys.documentsOf(std::move(keysByRole))) {
        subjects.push_back(subjectOf(key, -1));
    }
    // Neighbours are cheaper to read together.
    std::ranges::sort(subjects, {}, [](const Subject &subject) {
        return std::pair(subject.name.first().size(), QStringView(subject.name.first()));
    });
    m_result.expected = std::ssize(subjects);
    return subjects;
}

/// Every row has the same chance, which the bounds rest on and no seek into a key's range can give.
std::vector<Verifier::Subject> Verifier::chooseSample(int size)
{
    std::mt19937_64 random{std::random_device()()};
    std::vector<Subject> subjects;
    m_keys.overDocuments([&](const QList<compare::Key> &keys, int shard) {
        for (const compare::Key &key : keys) {
            const qint64 place = std::uniform_int_distribution<qint64>(0, m_result.expected++)(random);
            if (std::ssize(subjects) < size) {
                subjects.push_back(subjectOf(key, shard));
            } else if (place < size) {
                subjects[place] = subjectOf(key, shard);
            }
        }
    });
    std::ranges::shuffle(subjects, random); // Then a run that is cut short has a fair sample too.
    m_result.looksForExtra = false;
    m_result.notes.append(Text::tr("A sample is drawn from the rows, so it says nothing of extra documents."));
    return subjects;
}

Verifier::Subject Verifier::subjectOf(const compare::Key &key, int shard) const
{
    return {m_comparer.identity().nameOf(m_comparer.tables().layout().front(), key), shard};
}

void Verifier::examineChosen(const std::vector<Subject> &subjects)
{
    announce(std::ssize(subjects));
    examine(subjects, Counted::Always);
}

void Verifier::examine(std::span<const Subject> subjects, Counted counted)
{
    while (!subjects.empty()) {
        const std::span some = subjects.first(std::min<size_t>(subjects.size(), mostSuspects / 5));
        subjects = subjects.subspan(some.size());
        lookAt(some, [&](const Subject &subject, const Examined &examined, LogMoment seen) {
            const bool exists = examined.rows.front().isPresent() || !examined.documents.empty();
            m_result.checked += counted == Counted::Always || (counted == Counted::IfItExists && exists) ? 1 : 0;
            m_unread += examined.state.outcome == compare::DocumentState::Outcome::Unknown || examined.state.isPartial;
            m_suspects.add(subject.name, examined, seen);
        });
        if (m_suspects.count() >= mostSuspects) {
            const qint64 unsettledBefore = m_result.unsettled;
            settle();
            if (m_result.unsettled - unsettledBefore > mostSuspects / 2) {
                throw CutShort(Text::tr("The sync is too far behind to tell late documents from wrong ones."));
            }
        }
    }
}

void Verifier::lookAt(std::span<const Subject> subjects,
                      const std::function<void(const Subject &, const Examined &, LogMoment)> &onEach)
{
    while (!subjects.empty()) {
        std::vector<Examined> examined;
        LogMoment seen;
        m_pace.persistSized(m_lookSize, [&](size_t most) {
            examined = m_comparer.examine(subjects.first(std::min(most, subjects.size())));
            const bool isAnyDifferent =
                std::ranges::any_of(examined, [](const Examined &each) { return !each.keys.isEmpty(); });
            if (isAnyDifferent) {
                seen = {m_server.foreground().read(readPositionIfPermitted), m_server.now()};
            }
            return examined.size();
        });
        for (size_t index = 0; index < examined.size(); ++index) {
            onEach(subjects[index], examined[index], seen);
        }
        subjects = subjects.subspan(examined.size());
        goOn();
    }
}

/// Each round first sees how far the sync has come, and only then whether the documents still differ.
void Verifier::settle()
{
    if (m_suspects.count() == 0) {
        return;
    }
    if (!m_report.whyUnseen.isEmpty()) {
        throw CutShort(describe(m_report.whyUnseen));
    }
    m_progress.stage = VerifyProgress::Stage::Waiting;
    goOn();
    const Limits &limits = m_comparer.tables().plan().pipeline.limits;
    SyncProgress progress(m_result.tables.size(), limits);
    const std::unique_ptr<ChangeReader> log = readHistory(progress);
    const auto arrivalsOf = [this](std::span<const RowChange> changes) {
        std::vector<Arrival> arrivals;
        std::ranges::transform(m_comparer.arrivalsOf(changes), std::back_inserter(arrivals),
                               &compare::ArrivalState::arrival);
        return arrivals;
    };

    // Each shard is refreshed on its own, so one may show a later change before another shows an earlier one.
    const Milliseconds grace = m_report.health.refreshInterval + Seconds(1);
    const FractionalSeconds patience = FractionalSeconds(2 * limits.delayCriticalSeconds) + 3 * grace;
    for (auto lastHeadway = SteadyClock::now(); SteadyClock::now() - lastHeadway < patience;) {
        const qsizetype before = m_suspects.count();
        m_pace.persist([&] { progress.look(arrivalsOf, m_server.now()); });
        const PreciseTime looked = m_server.now();
        lookAt(m_suspects.subjects(), [this](const Subject &subject, const Examined &examined, LogMoment seen) {
            m_suspects.update(subject.name, examined, seen);
        });
        if (log) {
            log->readToEnd();
        }
        pollSearch();
        m_suspects.judge(progress, log.get(), looked, grace);
        if (m_suspects.count() == 0) {
            break;
        }
        lastHeadway = m_suspects.count() < before ? SteadyClock::now() : lastHeadway;
        m_pace.wait(m_search.budget().period);
    }
    m_suspects.giveUp();
    m_progress.stage = VerifyProgress::Stage::Comparing;
}

/// Null where the binlog cannot be read.
std::unique_ptr<ChangeReader> Verifier::readHistory(SyncProgress &progress)
{
    const ChangeReader::Listeners listeners{.onTouch =
                                                [this, &progress](const ChangeReader::Touch &touch) {
                                                    m_suspects.histories().add(touch);
                                                    for (const compare::Key &key : touch.row.keys) {
                                                        progress.noteChange(touch.row.role, key, touch.moment);
                                                    }
                                                },
                                            .onSample =
                                                [this, &progress](const RowChange &sample, LogMoment moment) {
                                                    m_log.add(sample);
                                                    progress.add(sample, moment);
                                                },
                                            .onUnsyncedTouch =
                                                std::bind_front(&RowHistories::add, &m_suspects.histories())};
    std::unique_ptr<ChangeReader> log;
    QString obstacle;
    m_pace.persist([&] {
        try {
            log = std::make_unique<ChangeReader>(m_server, m_comparer.tables(), m_pace, m_historyFrom, listeners);
        } catch (const Error &error) {
            if (const auto *mysql = dynamic_cast<const MysqlError *>(&error); mysql && mysql->isConnectionLost()) {
                throw;
            }
            obstacle = error.message();
        }
    });
    if (!log) {
        m_result.notes.append(joinSentences(
            {Text::tr("Without the binlog nothing shows how far the sync has come, so no difference is called wrong."),
             obstacle}));
        m_result.notes.removeDuplicates();
        return nullptr;
    }
    log->readToEnd();
    m_result.logStart = log->firstTime();
    return log;
}

/// Throws if the name now leads to another index, since the documents seen so far were those of the old one.
void Verifier::pollSearch()
{
    m_report.update = {};
    m_pace.persist([this] { m_search.poll(m_report, std::nullopt); });
    m_pollDue.setRemainingTime(pollInterval);
    for (const Event &event : m_report.update.events) {
        if (event.kind == EventKind::Index) {
            throw CutShort(describe(event.cause));
        }
    }
}

/// Between any two pieces of work.
void Verifier::goOn()
{
    m_progress.checked = m_result.checked;
    m_progress.wrong = m_result.wrong();
    m_progress.unsettled = m_suspects.count();
    m_onProgress(m_progress);
    if (m_pollDue.hasExpired()) {
        pollSearch();
    }
    m_pace.rest();
}

void Verifier::finish()
{
    m_sieves.clear();
    m_suspects.giveUp();
    m_result.late += std::ssize(m_differing);
    m_result.unsettled += std::ssize(m_differing);
    m_result.finished = secondOf(m_server.now());
    m_result.notes = m_suspects.hints() + m_result.notes;
    if (m_unread > 0) {
        m_result.doubts.append(Text::tr("Documents whose joined rows could not all be read: %1. They have over 10,000 "
                                        "rows in a child table, or a join that no index can serve.")
                                   .arg(countText(m_unread)));
    }
    if (m_foreign > 0) {
        m_result.notes.append(Text::tr("Documents of some other kind, which lack the prefix or the fields that name a "
                                       "row: %1. They are not judged.")
                                  .arg(countText(m_foreign)));
    }
    if (const auto metering = m_search.documents().metering()) {
        m_result.notes.append(Text::tr("Searches of the application's quota that this spent: %1.")
                                  .arg(countText(metering->searchesMade)));
    }
}

} // namespace joinwatch::verify
