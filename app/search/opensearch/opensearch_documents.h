#pragma once

#include "app/search/compare/document_index.h"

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

private:
    std::vector<compare::Document> search(QJsonObject body);

    Client &m_client;
    /// Of the last whole documents, so that a reply stays far below its limit.
    qsizetype m_wholeDocumentsPerSearch = 50;
};

} // namespace joinwatch::opensearch
