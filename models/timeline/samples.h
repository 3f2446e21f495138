#pragma once

#include "models/causes/cause.h"
#include "models/core/time.h"
#include "models/timeline/author.h"

#include <QStringList>

#include <array>
#include <optional>
#include <vector>

namespace joinwatch {

/// How far the counts of a second can be trusted. When two reports cover one second, the later enumerator wins.
enum class Quality : quint8 {
    Gap,         ///< Not seen. Never drawn or summed as zero.
    Provisional, ///< Rows are exact; N is an estimate that a later report will correct.
    Measured,
    Estimated,  ///< Not exact. TableCounts says how far off it can be, where that could be far.
    Incomplete, ///< Some changes could not be counted, and nothing bounds them.
    Skipped,    ///< The server's clock stepped over these seconds, so no time passed in them.
};

/// Declares that seconds were seen, quiet ones included. A Gap with a cause declares that they were wanted, and missed.
struct Coverage
{
    TimeRange range;
    Quality quality = Quality::Measured;
    Cause cause; ///< Why they are estimated or incomplete. With Gap, why they could not be seen.
};

struct TableCounts
{
    qint64 inserts = 0;
    qint64 updates = 0;
    qint64 deletes = 0;
    qint64 triggered = 0;
    qint64 avoidable = 0; ///< Documents due to updates that changed no synced column.
    /// Doubt is a range: the truth lies between `triggered - guessed` and `triggered + atMostMore`.
    qint64 guessed = 0;
    qint64 atMostMore = 0;

    qint64 rows() const { return inserts + updates + deletes; }
    TableCounts &operator+=(const TableCounts &other)
    {
        inserts += other.inserts;
        updates += other.updates;
        deletes += other.deletes;
        triggered += other.triggered;
        avoidable += other.avoidable;
        guessed += other.guessed;
        atMostMore += other.atMostMore;
        return *this;
    }
    bool operator==(const TableCounts &) const = default;
};

/// Adds to one second. A second can be reported in parts, and a correction of N can be negative.
struct ChangeSample
{
    Time time;
    std::vector<TableCounts> tables; ///< By Pipeline::tables().
    qint64 binlogBytes = 0;          ///< Of the source databases, unwatched tables included. Unknown with counters.
};

/// What the search side wrote between two polls, spread evenly over the range. Other seconds are gaps.
struct DeliverySample
{
    TimeRange range;
    qint64 delivered = 0;
    qint64 noOps = 0;
};

enum class Side { Primary, Secondary };

/// A measured delay between a commit and its showing in search.
struct DelaySample
{
    Time time; ///< When it was observed.
    Side side = Side::Primary;
    FractionalSeconds delay{};
    bool stillWaiting = false; ///< The change had not shown yet, so the delay is at least this.
    Seconds period{1};         ///< How often its source reports, which says when the figure is out of date.
};

/// What the probe knew of one join, or of the primary table, after a round. Ages are counted back from `time`.
///
///     older  ++++-+++++++++++++-++-+++-++++--+-----  newer       + has arrived, - is missing
///                ^lost         ^passedOver ^waiting
struct JoinReading
{
    /// Format 1 recordings do not say which join a secondary change came from.
    static constexpr int someJoin = -1;

    /// Sampled changes that tell the same story, and the age of the oldest.
    struct Witnesses
    {
        int count = 0;
        Milliseconds age{};
    };

    Time time;
    int role = 0;
    Seconds period{1};                 ///< How long it stands, unless another comes sooner.
    Witnesses arrived;                 ///< The last few before `waiting`.
    Witnesses waiting;                 ///< From here on, most are missing.
    Witnesses passedOver;              ///< From here on, some stay missing while those around them arrive.
    std::optional<Milliseconds> delay; ///< From commit to search, of a change that was lately seen to arrive.
    int compared = 0;                  ///< Of the documents lately chosen at random.
    int differing = 0;                 ///< Those of them that are still stale in this join's fields.
    Witnesses lost;                    ///< Missing, although a long run of later changes has arrived.
    int passedOverPercent = 100;       ///< Of the changes looked at between `passedOver` and `waiting`.
};

/// Pushes that Alibaba Cloud reports as throttled.
struct ThrottleSample
{
    TimeRange range;
    double perSecond = 0;
};

/// Adds to the load of one secondary key. Sources report only their hottest keys, so sums are lower bounds.
struct KeyLoad
{
    Time time;
    int table = 0;
    QString key; ///< User data: masked in exports.
    qint64 changes = 0;
    qint64 documents = 0;
};

/// One of the largest transactions of its time.
struct Transaction
{
    struct Part
    {
        int table = 0;
        qint64 rows = 0;
        qint64 documents = 0; ///< Triggered writes, plus the rows themselves for the primary table.
        QStringList columns;  ///< Those that its updates changed.
    };

    /// What else the log says that can lead to its connection. It holds only while that server runs, so is not stored.
    struct Origin
    {
        quint32 serverId = 0;
        bool isReplayed = false; ///< It was first committed elsewhere, and brought its thread id along.
        Time began;              ///< When its first logged statement did.
        quint64 firstQuery = 0;  ///< On MariaDB, the query id of its first statement.
    };

    Time time;
    QString gtid;     ///< Empty where GTIDs are off.
    QString position; ///< "binlog.000012:4711"
    std::optional<quint32> thread;
    QString statement; ///< Empty unless the server logs it. Holds user data: literals are masked in exports.
    std::vector<Part> parts;
    std::optional<Author> author; ///< Comes with a second report of the transaction, if its connection is found.
    Origin origin;
};

/// A large transaction that has not committed yet.
struct OpenTransaction
{
    Time started;
    quint64 thread = 0;
    qint64 rowsModified = 0;
    QString statement;
    std::optional<Author> author;
};

/// Recordings store these by number.
enum class EventKind {
    Breach,
    SchemaChange,
    Connection,
    Index,
    // Each pair gives the search side's state at a moment of the past.
    SearchLost,
    SearchReached,
    WritesRefused, ///< The application is frozen, locked or over its quota.
    WritesAccepted,
};

struct Event
{
    Time time;
    EventKind kind = EventKind::Connection;
    Cause cause;
};

/// The distribution of N over the referenced keys of one join.
struct Census
{
    /// The largest N of each histogram bucket but the last, which is open.
    static constexpr std::array<qint64, 6> bucketTops{1, 5, 10, 100, 1'000, 10'000};

    struct Frequency
    {
        qint64 fanout = 0;
        qint64 keys = 0;
    };

    int role = 0;
    bool finished = false; ///< Until then the row counts are the server's estimates and `frequencies` is partial.
    double progress = 0;
    qint64 primaryRows = 0;
    qint64 secondaryRows = 0;
    std::vector<Frequency> frequencies; ///< Ascending by N.
    bool indexed = true;                ///< Whether N can be looked up by index.
    bool isFromMany = true;             ///< Many rows of the parent can refer to one key.
    bool isToMany = false;              ///< Many rows of this table can have one key, as in a child or link table.
    /// The mean N of its rows. Set where a one-to-many join makes that other than primaryRows / secondaryRows.
    std::optional<double> documentsPerRow;
};

/// A sampled change, for the freshness probe. Never stored or exported.
struct RowChange
{
    enum class Kind { Insert, Update, Delete };

    struct Column
    {
        enum class Kind { Number, Text, Temporal };

        QString name;
        Kind kind = Kind::Text;
        std::optional<QString> before; ///< Unset for NULL, and without `hasBefore`.
        std::optional<QString> after;
        bool hasBefore = true; ///< False where the row image leaves the old value out.
    };

    PreciseTime committed;
    int role = 0;
    QStringList key;             ///< The row's Role::key values.
    std::vector<Column> columns; ///< Those that changed.
    Kind kind = Kind::Update;    ///< A row that enters or leaves the filter counts as inserted or deleted.
    QString database;
    QString table; ///< With the database, which of the role's shards it is in.
};

} // namespace joinwatch
