#pragma once

#include "app/counting/estimate.h"
#include "app/counting/fanout_cache.h"

namespace joinwatch {

/// The changed secondary keys of one batch, each with what it takes to work out N as it was, once the key is counted.
class ChangeList
{
public:
    /// A run of changes to consecutive keys, as a batch job makes them.
    struct Run
    {
        enum class Kind : quint8 { Waiting, Known, Traced, Keyless };

        qint64 drift;
        KeyTable::Key firstKey;
        /// By kind: the key's moves until then; N; the place of the first TracedChange; the number of changes.
        qint32 value;
        quint16 count;
        quint8 role;
        Kind kind : 2;
        bool isAvoidable : 1;
    };

    /// What later DDL has shown of the rows of a role.
    enum class Misread : quint8 { No, Path, Key };

    ChangeList(const FanoutCache &cache, LogEnd end);

    quint32 size() const { return static_cast<quint32>(m_runs.size()); }
    /// What comes next is not joined to what came before.
    void divide() { m_firstOpenRun = m_runs.size(); }
    void add(int role, KeyTable::Key key, bool isAvoidable);
    /// For a traced join, whose trace is to fill in what it returns.
    Journal::Change addTraced(int role, const TracedChange &change, bool isAvoidable);
    void addKeyless(int role, qint32 count);
    void shrink() { m_runs.shrink_to_fit(); }
    /// Its stretch has been read to the end, so it is known how far each key was from the origin at the start.
    void endStretch();

    bool isInOpenStretch() const { return m_isInOpenStretch; }
    /// Whether every key has been counted, and the reader is past the answers.
    bool isAnswered();
    /// Whether no later answer can make it more exact.
    bool isResolved();

    /// Calls back with the run, the key and the estimate of each change. `misread` is by role, or empty.
    template <typename Function>
    void forEach(Slice runs, std::span<const Misread> misread, const Function &function) const
    {
        for (const Run &run : runs.of(m_runs)) {
            const Misread wasMisread = misread.empty() ? Misread::No : misread[run.role];
            for (KeyTable::Key key = run.firstKey; key < run.firstKey + run.count; ++key) {
                function(run, key, estimate(run, key, wasMisread));
            }
        }
    }

private:
    void append(const Run &run);
    /// Null for a direct join.
    const TracedChange *tracedChange(const Run &run, KeyTable::Key key) const;
    qint32 movedAt(const Run &run, KeyTable::Key key) const;
    qint64 driftAt(const Run &run, KeyTable::Key key) const;
    Inexact trustOf(int role, KeyTable::Key key) const;
    Estimate estimate(const Run &run, KeyTable::Key key, Misread misread) const;
    Estimate estimateCounted(const Run &run, KeyTable::Key key) const;
    Estimate estimateTraced(int role, const TracedChange &change) const;
    Estimate guessKeyless(int role, qint64 changes, Inexact why) const;
    /// Advances the cursor past the runs whose keys all pass the test, and returns whether that is all of them.
    template <typename Test>
    bool allKeysPass(size_t &cursor, const Test &test) const;

    const FanoutCache &m_cache;
    LogEnd m_end;
    std::vector<Run> m_runs;
    size_t m_firstOpenRun = 0;
    size_t m_answeredRuns = 0;
    size_t m_resolvedRuns = 0;
    std::shared_ptr<std::deque<TracedChange>> m_traced;

    bool m_isInOpenStretch;
    std::vector<qint64> m_driftAtStart;                                        ///< Of the stretch, by role.
    absl::flat_hash_map<std::pair<int, KeyTable::Key>, qint32> m_movedAtStart; ///< Where that is not zero.
};

} // namespace joinwatch
