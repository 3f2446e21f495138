#pragma once

#include "app/search/search_backend.h"
#include "app/verify/key_walk.h"
#include "app/verify/name_set.h"
#include "app/verify/rows_ahead.h"
#include "app/verify/suspects.h"

#include <QDeadlineTimer>

#include <future>
#include <mutex>

namespace joinwatch::verify {

/// One comparison of an index with MySQL: chooses the documents, has the comparer look at them, and looks again at
/// those that differ. For one thread.
class Verifier
{
public:
    using OnProgress = std::function<void(const VerifyProgress &)>;

    /// Both servers must have answered: MySQL a connect, and search a poll, whose report this is.
    Verifier(const Pipeline &pipeline, const VerifyRequest &request, Server &server, SearchBackend &search,
             SearchReport report, OnProgress onProgress);
    Q_DISABLE_COPY_MOVE(Verifier)

    /// Blocks. Throws Error if nothing can be compared; a later failure gives a result that is cut short.
    Verification run();

private:
    using Subject = compare::Comparer::Subject;
    using Examined = compare::Comparer::Examined;

    enum class Counted { Already, IfItExists, Always };

    /// What became of one page of the index.
    struct Sifted
    {
        qint64 documents = 0;
        qint64 foreign = 0;
        std::vector<Subject> differing;
    };

    /// The documents of a page that have not been seen before.
    struct Unseen
    {
        std::vector<Subject> subjects;
        std::vector<std::optional<compare::PackedRow>> rows;
    };

    /// What comparing a page needs for itself.
    struct Sieve
    {
        compare::RowReader reader;
        ChunkSize size{250, 1000};
        std::future<Sifted> sifted; ///< Last, so that its thread has ended before the rest goes.
    };

    void learn();
    void announce(qint64 documents);

    void compareAll();
    void compareUnseenRows();
    void scanIndex(bool isFirstPass);
    Sifted sift(Sieve &sieve, std::vector<compare::Document> documents, bool expectsNew);
    Unseen keepUnseen(std::vector<compare::Document> &documents, bool expectsNew, Sifted &sifted);
    void takeSifted(Sieve &sieve);
    std::vector<QSet<compare::Key>> readChangedKeys(Seconds since);
    std::vector<Subject> chooseChanged(std::vector<QSet<compare::Key>> keysByRole);
    std::vector<Subject> chooseSample(int size);
    Subject subjectOf(const compare::Key &key, int shard) const;

    void examineChosen(const std::vector<Subject> &subjects);
    void examine(std::span<const Subject> subjects, Counted counted);
    void lookAt(std::span<const Subject> subjects,
                const std::function<void(const Subject &, const Examined &, LogMoment)> &onEach);
    void settle();
    std::unique_ptr<ChangeReader> readHistory(SyncProgress &progress);

    void pollSearch();
    void goOn();
    void finish();

    Server &m_server;
    SearchBackend &m_search;
    SearchReport m_report;
    OnProgress m_onProgress;
    Pace m_pace;
    compare::ChangeLog m_log;
    compare::Comparer m_comparer;
    KeyWalk m_keys;
    Verification m_result;
    Suspects m_suspects{m_comparer, m_result};

    std::optional<Time> m_historyFrom; ///< Unset: as far back as is cheap.
    NameSet m_seen;
    std::optional<RowsAhead> m_rowsAhead;
    std::mutex m_seenMutex;           ///< For both, during a scan.
    std::vector<Subject> m_differing; ///< In the scan, and not looked at since.
    qint64 m_foreign = 0;
    qint64 m_unread = 0;
    ChunkSize m_lookSize{250, 1000};
    VerifyProgress m_progress;
    QDeadlineTimer m_pollDue;
    std::vector<Sieve> m_sieves; ///< Last, as their threads use the rest.
};

} // namespace joinwatch::verify
