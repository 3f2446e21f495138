#include "app/setup/search_discovery.h"

#include "app/login/resolve_login.h"
#include "app/mysql/session.h"
#include "app/search/compare/comparer.h"
#include "app/search/opensearch/opensearch_client.h"
#include "app/search/search_backend.h"

namespace joinwatch {

IndexList listIndexes(SearchSettings search, Secrets &secrets, const std::stop_token &stop)
{
    search.index = QStringLiteral("*");
    const QJsonObject indexes = opensearch::Client(search, searchSecretOf(search, secrets), stop).call("_alias");
    QStringList names = indexes.keys();
    for (const auto &index : indexes) {
        names += index[u"aliases"].toObject().keys();
    }
    names.removeIf([](const QString &name) { return name.startsWith(u'.'); });
    names.removeDuplicates();
    names.sort();
    return {names};
}

LearnedFields discoverFields(const Pipeline &pipeline, Secrets &secrets, const std::stop_token &stop)
{
    const ServerClock clock;
    const std::unique_ptr<SearchBackend> backend = makeSearchBackend(
        pipeline, {}, clock, searchSecretOf(pipeline.search.value_or(SearchSettings()), secrets), stop);
    SearchReport report;
    backend->poll(report, std::nullopt);

    Session session([&] { return resolveLogin(pipeline.mysql, secrets); }, stop);
    const compare::ChangeLog noChanges;
    compare::Comparer comparer(session, pipeline, backend->documents(), noChanges);
    comparer.learn(backend->documentsToLearnFrom());

    LearnedFields learned{.obstacle = describe(comparer.obstacle())};
    for (const JoinCoverage &join : comparer.coverage()) {
        QMap<QString, QString> &fields = learned.byRole.emplace_back(join.fields);
        for (const QString &column : join.notCompared) {
            fields.insert(column, {});
        }
    }
    return learned;
}

} // namespace joinwatch
