#pragma once

#include "app/search/freshness/probe.h"

namespace joinwatch::opensearch {

class Client;

/// Finds documents by searching, since a GET by id would see writes that no search can see yet.
class Finder : public DocumentFinder
{
public:
    explicit Finder(Client &client);

    void readFields(const std::function<void(const IndexFields &)> &onFields, const OnFailure &onFailure) override;
    void find(const Probe &probe, const std::function<void(const Sighting &)> &onSighting,
              const OnFailure &onFailure) override;

private:
    Client &m_client;
    IndexFields m_fields;
};

} // namespace joinwatch::opensearch
