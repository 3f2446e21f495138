#include "app/search/opensearch/index_stats.h"

#include "models/core/error.h"
#include "models/core/text.h"

#include <QJsonArray>

namespace joinwatch::opensearch {
namespace {

qint64 figureIn(const QJsonValue &shard, QStringView group, QStringView name)
{
    // The bound keeps sums over any number of shards from overflowing.
    constexpr qint64 largest = qint64(1) << 46;
    const qint64 figure = shard[group][name].toInteger(-2);
    if (figure < -1 || figure > largest) {
        throw Error(Text::tr("The index statistics hold no usable %1.%2.").arg(group, name));
    }
    return figure;
}

bool isActivePrimary(const QJsonValue &copy)
{
    // While a shard moves, its target is flagged as primary too.
    const QJsonValue routing = copy[u"routing"];
    return routing[u"primary"].toBool() && routing[u"state"].toString() != u"INITIALIZING";
}

} // namespace

QByteArray indexStatsAction()
{
    return "_stats/docs,store,indexing?level=shards&filter_path=_shards.total,_shards.failed,"
           "_shards.failures.index,_shards.failures.shard,indices.*.uuid,"
           "indices.*.shards.*.routing,indices.*.shards.*.docs.count,indices.*.shards.*.store.size_in_bytes,"
           "indices.*.shards.*.indexing.noop_update_total,indices.*.shards.*.seq_no.max_seq_no,"
           "indices.*.shards.*.commit.user_data.history_uuid";
}

bool onlyReplicasFailed(const QJsonObject &reply)
{
    const auto hasPrimary = [&reply](const QJsonValue &failure) {
        const QJsonValue shards = reply[u"indices"][failure[u"index"].toString()][u"shards"];
        const QJsonArray copies = shards[QString::number(failure[u"shard"].toInt(-1))].toArray();
        return std::any_of(copies.begin(), copies.end(), isActivePrimary);
    };
    const QJsonArray failures = reply[u"_shards"][u"failures"].toArray();
    return !failures.isEmpty() && std::all_of(failures.begin(), failures.end(), hasPrimary);
}

IndexStats parseIndexStats(const QJsonObject &reply)
{
    if (!reply.contains(u"_shards")) {
        throw Error(
            Text::tr("The reply holds no index statistics. Check that the url is that of OpenSearch's REST API."));
    }
    IndexStats stats;
    const QJsonObject indices = reply[u"indices"].toObject();
    for (auto index = indices.begin(); index != indices.end(); ++index) {
        const QJsonValue figures = index.value();
        const QString uuid = figures[u"uuid"].toString(index.key()); // Early Elasticsearch 6 gives none.
        stats.indices[uuid] = index.key();

        const QJsonObject shards = figures[u"shards"].toObject();
        for (auto shard = shards.begin(); shard != shards.end(); ++shard) {
            for (const QJsonValue copy : shard.value().toArray()) {
                if (!isActivePrimary(copy)) {
                    continue;
                }
                stats.shards[{uuid, shard.key().toInt()}] = {
                    figureIn(copy, u"seq_no", u"max_seq_no"), copy[u"commit"][u"user_data"][u"history_uuid"].toString(),
                    copy[u"routing"][u"node"].toString(), figureIn(copy, u"indexing", u"noop_update_total")};
                stats.documents += figureIn(copy, u"docs", u"count");
                stats.bytes += figureIn(copy, u"store", u"size_in_bytes");
                break;
            }
        }
    }
    if (stats.shards.empty()) {
        throw Error(Text::tr("The name matches no open index with an active primary shard."));
    }
    return stats;
}

std::optional<DeliverySample> writesBetween(const IndexStats &earlier, const IndexStats &later)
{
    for (const auto &[id, shard] : earlier.shards) {
        if (later.indices.contains(id.first) && !later.shards.contains(id)) {
            throw Error(Text::tr("Shard %1 of %2 has no active primary.")
                            .arg(QString::number(id.second), later.indices.at(id.first)));
        }
    }
    if (earlier.indices != later.indices || earlier.shards.size() != later.shards.size()) {
        return std::nullopt;
    }

    DeliverySample writes;
    for (const auto &[id, now] : later.shards) {
        const IndexStats::Shard &before = earlier.shards.at(id);
        if (now.history != before.history || now.lastSequenceNumber < before.lastSequenceNumber) {
            return std::nullopt;
        }
        writes.delivered += now.lastSequenceNumber - before.lastSequenceNumber;
        const bool hasRestarted = now.node != before.node || now.noOps < before.noOps;
        writes.noOps += hasRestarted ? now.noOps : now.noOps - before.noOps;
    }
    return writes;
}

} // namespace joinwatch::opensearch
