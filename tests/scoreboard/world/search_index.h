#pragma once

#include "tests/scoreboard/world/database.h"

namespace joinwatch::scoreboard {

/// Documents by product. Searches see a write only after the next refresh.
class SearchIndex
{
public:
    explicit SearchIndex(const Database &database)
    {
        for (int product = 0; product < database.keys(Products); ++product) {
            m_written.push_back(database.documentOf(product));
        }
        m_searchable = m_written;
    }

    Document written(int product) const { return product < std::ssize(m_written) ? m_written[product] : Document(); }
    Document searchable(int product) const
    {
        return product < std::ssize(m_searchable) ? m_searchable[product] : Document();
    }
    /// The products written since the last refresh, in order, no-ops included.
    const std::vector<int> &unrefreshed() const { return m_unrefreshed; }
    qint64 writes() const { return m_writes; }
    qint64 noOps() const { return m_noOps; }

    void write(int product, const Document &document)
    {
        if (product >= std::ssize(m_written)) {
            m_written.resize(product + 1);
        }
        m_written[product] = document;
        m_unrefreshed.push_back(product);
        ++m_writes;
    }

    /// As the update API does it: one that changes nothing is a no-op.
    void update(int product, const Document &document)
    {
        if (document[Products] == 0 || document != written(product)) {
            write(product, document);
            return;
        }
        m_unrefreshed.push_back(product);
        ++m_noOps;
    }

    void refresh()
    {
        m_searchable.resize(m_written.size());
        for (const int product : m_unrefreshed) {
            m_searchable[product] = m_written[product];
        }
        m_unrefreshed.clear();
    }

private:
    std::vector<Document> m_written;
    std::vector<Document> m_searchable;
    std::vector<int> m_unrefreshed;
    qint64 m_writes = 0;
    qint64 m_noOps = 0;
};

} // namespace joinwatch::scoreboard
