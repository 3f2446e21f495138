#pragma once

#include "models/import/query.h"
#include "models/sql/parser.h"

#include <QHash>
#include <QScopeGuard>

#include <span>

namespace joinwatch::importing {

constexpr int maxConditions = 1000;

/// Resolves the names in a SELECT, and writes its tables and conditions into a Query.
class QueryReader
{
public:
    QueryReader(Query &query, const SyncConfig &config, const Catalog &catalog);

    /// `names` replace those of the outputs, if there are any.
    void read(const sql::Select &select, const sql::Parser &parser, const QStringList &names);
    /// For each block, the one that it is optional in. That is always an earlier one.
    const std::vector<int> &blockParents() const { return m_blockParents; }

private:
    /// What an entry of FROM offers.
    struct Relation
    {
        QString label;
        std::vector<Output> outputs;
        std::set<ColumnRef> grouping;
        QString database;
        std::optional<Value> anyOutput;    ///< Of JSON_TABLE, whose columns are not listed.
        QHash<QString, size_t> positions;  ///< By name in lower case.
        std::set<QString> repeatedByUsing; ///< Likewise. These go by a qualified name only.

        void rename(const QStringList &names);
        const Value *find(const QString &name) const;
    };

    /// Where in the SQL the reader is.
    struct Scope
    {
        const sql::Parser *parser = nullptr;
        QString view;
        const Scope *outer = nullptr;
        std::span<const sql::CommonTable> commonTables;
        int block = 0;
        std::vector<Relation> relations;
        const Relation *selected = nullptr; ///< For GROUP BY and HAVING, which may use its names.

        Scope inner(int innerBlock) const { return {parser, view, this, {}, innerBlock}; }
    };

    enum class Purpose { Rows, Existence };

    // query_reader.cpp
    Relation readSelect(const sql::Select &select, Scope scope, Purpose purpose = Purpose::Rows);
    Relation readSubquery(const sql::Select &select, const Scope &scope, int block, Purpose purpose);
    void readFrom(const std::vector<sql::TableReference> &from, Scope &scope, int block);
    Relation readRelation(const sql::TableReference &table, const Scope &scope, int block);
    Relation readNamed(const sql::TableReference &table, const Scope &scope, int block);
    void readUsing(const sql::TableReference &table, std::span<Relation> left, std::span<Relation> right,
                   const Scope &scope, int block);
    Relation readItems(const sql::Select &select, const Scope &scope);
    std::set<ColumnRef> groupingOf(const sql::Select &select, const Relation &result, const Scope &scope);
    void readLimit(const sql::Select &select, Relation &result, const Scope &scope);
    void fold(size_t firstTable);
    int newBlock(int parent, const sql::Span &where, const Scope &scope);
    Excerpt excerptOf(const sql::Span &span, const Scope &scope) const;
    Error errorAt(const sql::Span &span, const Scope &scope, const QString &problem) const;
    void spend(size_t steps, const sql::Span &where, const Scope &scope);
    void descend(const sql::Span &where, const Scope &scope);

    // query_reader_values.cpp
    Value valueOf(const sql::Expression &expression, const Scope &scope);
    Value columnValue(const sql::Expression &column, const Scope &scope) const;
    Value computedValue(const sql::Expression &expression, const std::vector<Value> &operands, const Scope &scope);
    std::vector<Value> operandsOf(const sql::Expression &expression, const Scope &scope);
    Value subqueryValue(const sql::Expression &expression, const Scope &scope, int block);
    bool isParameter(const sql::Expression &expression) const;

    // query_reader_terms.cpp
    void readCondition(const sql::Expression &condition, const Scope &scope, int block);
    bool isCursor(const sql::Expression &condition, const Scope &scope);
    void readCursor(const sql::Expression &condition, const Scope &scope);
    Term termOf(const sql::Expression &condition, const Scope &scope);
    void addEquality(const Value &left, const Value &right, int block, const sql::Span &span, const Scope &scope);
    void addTerm(Term term, int block, const sql::Span &span, const Scope &scope);

    Query &m_query;
    const SyncConfig &m_config;
    const Catalog &m_catalog;
    std::vector<int> m_blockParents{0};
    size_t m_steps = 0;
    int m_depth = 0;
};

/// Whether it is EXISTS or IN with a subquery.
bool asksSubquery(const sql::Expression &expression);
bool comparesOrder(const sql::Expression &expression);
bool mayHoldPassword(const QString &sql);

} // namespace joinwatch::importing
