#pragma once

#include "app/search/json/search_reply.h"

namespace joinwatch::opensearch {

class Client;

class Documents : public compare::DocumentIndex
{
public:
    explicit Documents(Client &client)
        : m_client(client)
    {}

    std::vector<compare::Document> find(const compare::DocumentQuery &query) override;
    std::optional<std::vector<compare::Document>> someDocuments(int count) override;
    void scan(const QStringList &fields, qsizetype mostPerPage, const std::function<void(Page)> &onPage) override;

private:
    std::vector<compare::Document> search(QJsonObject body, const std::optional<QStringList> &fields);
    void requireWhole(const SearchOutcome &outcome) const;

    Client &m_client;
    /// Of the last whole documents, so that a reply stays far below its limit.
    qsizetype m_bytesPerDocument = 40'000;
};

} // namespace joinwatch::opensearch
