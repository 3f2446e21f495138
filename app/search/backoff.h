#pragma once

#include "app/search/search_error.h"

#include <algorithm>

namespace joinwatch {

/// How long to leave a failing server alone: twice as long after each failure in a row.
class Backoff
{
public:
    Milliseconds after(const SearchError &error)
    {
        using Kind = SearchError::Kind;
        // Quick retries of a wrong password would lock the account, and a throttled server needs a real rest.
        const bool needsRest =
            error.kind == Kind::Throttled || error.kind == Kind::Denied || error.kind == Kind::LoginRefused;
        const Milliseconds shortest = Seconds(needsRest ? 5 : 1);
        const Milliseconds longest = Seconds(needsRest ? 60 : 8);
        m_wait = std::clamp(m_wait * 2, shortest, longest);
        return std::max(m_wait, std::min(error.retryAfter, longestRetryAfter));
    }

    void reset() { m_wait = {}; }

private:
    static constexpr Milliseconds longestRetryAfter = std::chrono::minutes(5);

    Milliseconds m_wait{};
};

} // namespace joinwatch
