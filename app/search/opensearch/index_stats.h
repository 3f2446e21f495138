#pragma once

#include "models/timeline/samples.h"

#include <QJsonObject>

#include <map>

namespace joinwatch::opensearch {

/// One reading of the primary shards behind a name.
struct IndexStats
{
    struct Shard
    {
        /// Every index or delete operation takes the next sequence number. Unlike `index_total`, it carries on when
        /// the shard moves, its node restarts or its index is reopened, and it is the same on a promoted replica.
        qint64 lastSequenceNumber = 0;
        QString history; ///< Changes when the numbers stop being comparable, as after a restore from a snapshot.
        QString node;
        qint64 noOps = 0; ///< Starts again from zero whenever the shard does.
    };

    /// The index's UUID and the shard's number.
    using ShardId = std::pair<QString, int>;

    std::map<QString, QString> indices; ///< UUID to name.
    std::map<ShardId, Shard> shards;
    qint64 documents = 0;
    qint64 bytes = 0;
};

/// What to call for parseIndexStats().
QByteArray indexStatsAction();

/// Whether these are statistics in which the primary of each failed shard has answered.
bool onlyReplicasFailed(const QJsonObject &reply);

/// Throws Error when the reply lacks a figure.
IndexStats parseIndexStats(const QJsonObject &reply);

/// The writes between two readings, with an empty range. Unset when they cannot be known.
/// Throws Error when `later` lacks a primary shard of an index that is still there.
std::optional<DeliverySample> writesBetween(const IndexStats &earlier, const IndexStats &later);

} // namespace joinwatch::opensearch
