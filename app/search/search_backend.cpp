#include "app/search/search_backend.h"

#include "app/search/alibaba/alibaba_backend.h"
#include "app/search/opensearch/opensearch_backend.h"

namespace joinwatch {

std::unique_ptr<SearchBackend> makeSearchBackend(const Pipeline &pipeline, const Watch &watch, const ServerClock &clock,
                                                 SecretProvider secret, const std::stop_token &stop)
{
    if (pipeline.search->kind == SearchKind::Alibaba) {
        return std::make_unique<alibaba::Backend>(pipeline, watch, clock, std::move(secret), stop);
    }
    return std::make_unique<opensearch::Backend>(*pipeline.search, clock, std::move(secret), stop);
}

} // namespace joinwatch
