#include "app/doctor/checks.h"
#include "app/search/run_until_quit.h"
#include "app/search/search_source.h"
#include "models/core/format.h"
#include "models/core/text.h"

namespace joinwatch::doctor {
namespace {

/// The search side's health after one round of the source. Unset if `stop` came first.
std::optional<SearchHealth> firstHealthOf(SearchSource &source, const std::stop_token &stop)
{
    QEventLoop loop;
    std::optional<SearchHealth> health;
    QObject::connect(&source, &Source::updated, &loop, [&](const Update &update) {
        if (update.search && update.search->link != Link::Connecting) {
            health = update.search;
            loop.quit();
        }
    });
    source.start();
    runUntilQuit(loop, stop);
    return health;
}

} // namespace

Findings checkSearch(const Pipeline &pipeline, Secrets &secrets, const std::stop_token &stop)
{
    const QString topic = Text::tr("Search");
    if (!pipeline.search) {
        return {
            {Level::Note, topic,
             Text::tr("There is no search side, so delivered writes and freshness are not measured."),
             Text::tr("This is optional. For Alibaba Cloud, see joinwatch import --help. For OpenSearch, add to the "
                      "pipeline a section such as:"),
             QStringLiteral("[search]\nkind = \"opensearch\"\nurl = \"http://127.0.0.1:9200\"\nindex = \"items\"")}};
    }
    const ServerClock clock;
    const std::unique_ptr<SearchSource> source =
        makeSearchSource(pipeline, {.lookBack = Seconds::zero()}, clock, searchSecretOf(*pipeline.search, secrets));
    const std::optional<SearchHealth> health = firstHealthOf(*source, stop);
    if (!health) {
        return {{Level::Problem, topic, Text::tr("The check was cancelled.")}};
    }
    if (const std::optional<SearchError> &error = source->problem()) {
        return {explainSearchError(health->link == Link::Failed ? Level::Problem : Level::Warning, *error,
                                   *pipeline.search)};
    }
    const QString name = pipeline.search->kind == SearchKind::Alibaba ? pipeline.search->app : pipeline.search->index;
    if (!health->documents) {
        return {{Level::Ok, topic, Text::tr("%1 answers.").arg(name)}};
    }
    const QString documents = formatExact(static_cast<double>(*health->documents));
    return {{Level::Ok, topic, Text::tr("%1 answers, and holds %2 documents.").arg(name, documents)}};
}

} // namespace joinwatch::doctor
