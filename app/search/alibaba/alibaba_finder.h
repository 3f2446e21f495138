#pragma once

#include "app/search/alibaba/application.h"
#include "app/search/freshness/probe.h"

namespace joinwatch::alibaba {

/// Finds documents through the search API. Each search spends the application's quota.
class Finder : public DocumentFinder
{
public:
    explicit Finder(Client &client);

    /// The version whose schema to search by.
    void setVersion(const QString &versionId);

    void readFields(const std::function<void(const IndexFields &)> &onFields, const OnFailure &onFailure) override;
    void find(const Probe &probe, const std::function<void(const Sighting &)> &onSighting,
              const OnFailure &onFailure) override;

private:
    QString queryFor(const Probe &probe) const;

    Client &m_client;
    QString m_versionId;
    IndexFields m_fields;
    QString m_idField;
};

} // namespace joinwatch::alibaba
