#include "app/doctor/checks.h"
#include "app/search/search_source.h"
#include "models/core/format.h"
#include "models/core/text.h"

#include <QEventLoop>

namespace joinwatch::doctor {
namespace {

/// The search side's health after one round of the source that would watch it.
SearchHealth firstSearchHealth(const Pipeline &pipeline, Secrets &secrets, const std::stop_token &stop)
{
    QEventLoop loop;
    const ServerClock clock;
    const SecretProvider secret = searchSecretOf(*pipeline.search, secrets);
    const std::unique_ptr<SearchSource> source =
        makeSearchSource(pipeline, {.lookBack = Seconds::zero()}, clock, secret);

    SearchHealth health{.link = Link::Failed, .problem = Text::tr("The check was cancelled.")};
    QObject::connect(source.get(), &Source::updated, &loop, [&](const Update &update) {
        if (update.search && update.search->link != Link::Connecting) {
            health = *update.search;
            loop.quit();
        }
    });
    const std::stop_callback onStop(stop,
                                    [&] { QMetaObject::invokeMethod(&loop, &QEventLoop::quit, Qt::QueuedConnection); });
    source->start();
    loop.exec();
    return health;
}

} // namespace

Findings checkSearch(const Pipeline &pipeline, Secrets &secrets, const std::stop_token &stop)
{
    const QString topic = Text::tr("Search");
    if (!pipeline.search) {
        return {{Level::Note, topic,
                 Text::tr("There is no search side, so delivered writes and freshness are not measured."),
                 Text::tr("This is optional. Add a [search] section with url and index, or with region and app.")}};
    }
    const SearchHealth health = firstSearchHealth(pipeline, secrets, stop);
    if (!health.problem.isEmpty()) {
        return {{health.link == Link::Failed ? Level::Problem : Level::Warning, topic, health.problem}};
    }
    const QString name = pipeline.search->kind == SearchKind::Alibaba ? pipeline.search->app : pipeline.search->index;
    if (!health.documents) {
        return {{Level::Ok, topic, Text::tr("%1 answers.").arg(name)}};
    }
    const QString documents = formatExact(static_cast<double>(*health.documents));
    return {{Level::Ok, topic, Text::tr("%1 answers, and holds %2 documents.").arg(name, documents)}};
}

} // namespace joinwatch::doctor
