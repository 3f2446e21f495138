#pragma once

#include "models/core/time.h"

#include <QMap>
#include <QStringList>

#include <optional>
#include <vector>

namespace joinwatch {

enum class TlsMode { Verify, Pinned, Off };
enum class Method { Auto, Binlog, Counters };

/// The [mysql] section as written. Empty values are filled from the option file at login.
struct MysqlSettings
{
    QString host;
    std::optional<quint16> port;
    QString socket;
    QString optionFile;
    QString user;
    QString passwordEnv;
    QString database;
    std::optional<TlsMode> tls; ///< Unset: off for loopback and sockets, verify for the rest.
    QString tlsCa;
    QString tlsFingerprint;
    QString tlsCert;
    QString tlsKey;
    Method method = Method::Auto;
    bool census = true;

    bool operator==(const MysqlSettings &) const = default;
};

enum class Comparison { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual };

/// One term of a filter. A row passes the filter when it passes every term.
struct Condition
{
    QString column;
    Comparison comparison = Comparison::Equal;
    std::optional<QString> value; ///< Unset for `c=null` and `c!=null`.
    QStringList otherValues;      ///< With Equal: the rest of an IN list.

    bool operator==(const Condition &) const = default;
};

/// A table's place in the join: the primary table, or one join of a secondary table.
struct Role
{
    QString table; ///< As written: "items", "items_*" or "other_db.items".
    QString alias; ///< Tells two joins of one table apart.
    std::vector<Condition> filter;
    QStringList key;               ///< Empty: the table's primary key. For the primary table, the document id.
    QStringList columns;           ///< The columns that search uses. Empty: not stated.
    QMap<QString, QString> fields; ///< Column to search field, where the names differ.
    int parent = -1;               ///< Index into Pipeline::roles, always an earlier one; -1 for the primary table.
    QStringList foreignKey;        ///< Columns of the parent.
    /// A row of the parent is synced only if it has a row here. Under the primary table, that decides whether the
    /// document exists.
    bool inner = false;
    QStringList notCompared; ///< Those of `columns` that reach search only inside an expression.
    /// Of the primary table: a document's id is the prefix, then the values of `key` with the separator between them.
    /// With neither set, the form of the id is learned from the index.
    std::optional<QString> idPrefix;
    std::optional<QString> idSeparator;

    QString label() const { return alias.isEmpty() ? table : alias; }
    QString fieldOf(const QString &column) const { return fields.value(column, column); }
    bool operator==(const Role &) const = default;
};

/// The throttles as they were before a ticket changed one. What was queued then drained at these.
struct EarlierLimits
{
    Time until;
    double combinedTps = 0;
    double triggeredTps = 0;

    bool operator==(const EarlierLimits &) const = default;
};

struct Limits
{
    double combinedTps = 1500;
    double triggeredTps = 1000;
    double fanout = 10;
    double sourceBytesPerSecond = 2e6;
    double engineBytesPerSecond = 10e6;
    std::optional<double> capacityTps;
    bool enforced = true;
    double delayWarningSeconds = 10; ///< For measured and modelled delay alike, on top of the index's refresh interval.
    double delayCriticalSeconds = 60;
    std::vector<EarlierLimits> earlier; ///< Oldest first.

    /// As they stood in that second.
    Limits at(Time time) const;
    bool operator==(const Limits &) const = default;
};

enum class SearchKind { OpenSearch, Alibaba };

struct SearchSettings
{
    SearchKind kind = SearchKind::OpenSearch;
    bool probe = true; ///< Measure freshness by searching. Defaults to false for Alibaba, where it spends quota.

    QString url;
    QString index;
    QString user;
    QString passwordEnv;
    QString tlsCa;
    QString tlsFingerprint;

    QString region;
    QString app;
    QString profile;  ///< In ~/.aliyun/config.json.
    QString endpoint; ///< Replaces Alibaba's public hosts.
    bool vpc = false; ///< Use its private ones.

    QString apiKeyEnv;
    QString awsRegion; ///< Sign requests for Amazon's service there.
    bool allowPlainHttp = false;

    bool hasLogin() const { return !user.isEmpty() || !apiKeyEnv.isEmpty() || !awsRegion.isEmpty(); }
    bool operator==(const SearchSettings &) const = default;
};

/// A database and a table name, in both of which `*` matches any text.
struct TablePattern
{
    QString database;
    QString table;

    bool hasWildcard() const { return database.contains(u'*') || table.contains(u'*'); }
    bool operator==(const TablePattern &) const = default;
};

struct Pipeline
{
    QString name;
    MysqlSettings mysql;
    std::vector<Role> roles; ///< The primary table first, then each [[secondary]], parents before children.
    Limits limits;
    std::optional<SearchSettings> search;

    const Role &primary() const { return roles.front(); }

    /// The distinct watched tables as first written, primary first. Samples refer to tables by index into this.
    QStringList tables() const;
    int tableOf(int role) const;
    /// Their labels as one list for people, each once.
    QString namesOf(const std::vector<int> &someRoles) const;
    TablePattern patternOf(int role) const;
    /// Whether inner joins lead all the way down to this role, so that a document exists only with a row of it.
    bool decidesExistence(int role) const;
    /// Whether the primary table's avoidable count is that of its own updates: it has `columns`, and triggers nothing.
    bool countsAvoidablePrimaryUpdates() const;

    bool operator==(const Pipeline &) const = default;
};

} // namespace joinwatch
