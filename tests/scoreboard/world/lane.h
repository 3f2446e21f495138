#pragma once

#include "tests/scoreboard/world/database.h"

#include <deque>
#include <optional>

namespace joinwatch::scoreboard {

/// Turns a rate into whole steps. Only the fraction is carried over, so idle time earns no burst.
class Pace
{
public:
    int take(double allowance)
    {
        m_fraction += allowance;
        const int whole = static_cast<int>(m_fraction);
        m_fraction -= whole;
        return whole;
    }

private:
    double m_fraction = 0;
};

/// Changes that are worked off in order, one document at a time. A change's documents are found when its turn comes.
class Lane
{
public:
    explicit Lane(const Database &database)
        : m_database(database)
    {}

    void push(qsizetype place)
    {
        m_waiting.push_back(place);
        m_waitingDocuments += m_database.log()[place].documents;
    }

    qint64 documents() const { return m_waitingDocuments + std::ssize(m_products) - m_written; }

    /// The place in the log of the first change that is not finished.
    std::optional<qsizetype> oldest() const
    {
        if (m_written < std::ssize(m_products)) {
            return m_current;
        }
        return m_waiting.empty() ? std::nullopt : std::optional(m_waiting.front());
    }

    /// Calls write(product) up to `count` times.
    template <typename Write>
    void work(int count, const Write &write)
    {
        while (count > 0 && oldest()) {
            if (m_written == std::ssize(m_products)) {
                beginNext();
            } else {
                write(m_products[m_written++]);
                --count;
            }
        }
    }

private:
    void beginNext()
    {
        m_current = m_waiting.front();
        m_waiting.pop_front();
        const Change &change = m_database.log()[m_current];
        const std::span<const int> products = m_database.productsOf(change);
        m_products.assign(products.begin(), products.end());
        m_waitingDocuments -= change.documents;
        m_written = 0;
    }

    const Database &m_database;
    std::deque<qsizetype> m_waiting;
    qint64 m_waitingDocuments = 0;
    qsizetype m_current = 0;
    std::vector<int> m_products; ///< Of the current change.
    qsizetype m_written = 0;
};

} // namespace joinwatch::scoreboard
