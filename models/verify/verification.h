#pragma once

#include "models/core/time.h"

#include <QMap>
#include <QStringList>

#include <map>
#include <optional>

namespace joinwatch {

/// Which documents to compare with their rows. With neither of the first two, all of them.
struct VerifyRequest
{
    std::optional<Seconds> changedSince;
    std::optional<int> sample;
    bool isFullSpeed = false;
};

struct VerifyProgress
{
    enum class Stage { Preparing, Comparing, Waiting };

    Stage stage = Stage::Preparing;
    qint64 checked = 0;
    qint64 expected = 0; ///< An estimate, or zero.
    qint64 wrong = 0;
    qint64 unsettled = 0;    ///< They differ, and may be merely late.
    bool isYielding = false; ///< To a busy MySQL.
    QString quota;           ///< What the run will spend, where searches are paid for.
};

/// The last change in the binlog that a wrong document should show.
struct LostChange
{
    enum class Kind { Insert, Update, Delete };

    Time time;
    QString table;
    Kind kind = Kind::Update;
    QString file;
    quint64 offset = 0; ///< Of its transaction.

    auto order() const { return std::tie(time, file, offset, table, kind); }
    bool operator<(const LostChange &other) const { return order() < other.order(); }
};

struct WrongDocument
{
    enum class Kind { Missing, Extra, Stale };

    QString id;
    Kind kind = Kind::Stale;
    QStringList fields;
    QStringList joins; ///< The tables whose rows it fails to show.
    std::optional<LostChange> lost;
};

/// What a comparison of the index with MySQL has found.
struct Verification
{
    enum class Verdict { Same, Differs, CannotTell };

    static constexpr size_t mostListed = 1000;

    void add(WrongDocument document);
    /// One that differs, though the sync was not seen to pass its change.
    void addUndecided(WrongDocument document);
    qint64 wrong() const { return missing + extra + stale; }
    /// Whether every document that was asked for has been judged.
    bool isComplete() const { return cutShort.isEmpty() && doubts.isEmpty() && unsettled == 0; }
    Verdict verdict() const;

    VerifyRequest request;
    QStringList tables; ///< The primary table, then each join.
    Time finished;
    FractionalSeconds took{};

    qint64 checked = 0;
    qint64 expected = 0; ///< About how many there were to check. For a sample, the rows that it was drawn from.
    qint64 missing = 0;
    qint64 extra = 0;
    qint64 stale = 0;
    qint64 late = 0;      ///< They differed at the end, but the sync was not seen to pass their changes.
    qint64 unsettled = 0; ///< Those of them that the sync was not seen to write either.
    bool looksForExtra = true;

    QMap<QString, qint64> fields; ///< Wrong documents, by field
    QMap<QString, qint64> joins;  ///< and by table.
    std::map<LostChange, qint64> lostChanges;
    std::optional<Time> logStart; ///< Of the binlog that was searched for those.
    std::vector<WrongDocument> listed;
    QByteArray ids; ///< Of all wrong documents, as the ids file has them.

    std::vector<WrongDocument> listedUndecided;
    QByteArray undecidedIds;
    std::optional<LostChange> oldestAwaited; ///< Of the changes that the undecided documents lack.

    QStringList compared;            ///< Fields.
    QStringList comparedLoosely;     ///< Those of them that the sync rewrites.
    QStringList notCompared;         ///< Fields that hold no column, and synced columns that no field holds.
    QStringList columnsWithoutField; ///< Of tables without `columns`, so that they may not be synced at all.

    QString cutShort;   ///< Why it ended before it had covered what was asked.
    QStringList doubts; ///< What it could not judge.
    QStringList notes;
};

/// "missing", "extra" or "stale", for scripts.
QString nameOf(WrongDocument::Kind kind);

} // namespace joinwatch
