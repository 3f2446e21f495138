#pragma once

#include "app/search/compare/document_index.h"

namespace joinwatch::alibaba {

class Client;
struct Schema;

/// Finds documents through the search API, where each search spends the application's quota. A document's id is the
/// primary table's key field.
class Documents : public compare::DocumentIndex
{
public:
    explicit Documents(Client &client)
        : m_client(client)
    {}

    void setSchema(const Schema &schema);

    std::vector<compare::Document> find(const compare::DocumentQuery &query) override;
    std::optional<std::vector<compare::Document>> someDocuments(int /*count*/) override { return std::nullopt; }
    void scan(const QStringList &fields, qsizetype mostPerPage, const std::function<void(Page)> &onPage) override;
    std::optional<Metering> metering() const override { return m_metering; }

private:
    void search(const QStringList &terms, const std::optional<QStringList> &fields,
                std::vector<compare::Document> &documents);

    Client &m_client;
    QString m_idField;
    QString m_idIndex;
    Metering m_metering;
};

} // namespace joinwatch::alibaba
