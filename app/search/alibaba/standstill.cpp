#include "app/search/alibaba/standstill.h"

namespace joinwatch::alibaba {

TimeRange Standstill::take(Time now, const QString &lastUpdated)
{
    if (lastUpdated.isEmpty()) {
        *this = {};
        return {};
    }
    if (const QString before = std::exchange(m_value, lastUpdated); before != lastUpdated) {
        if (m_advancedAt) {
            m_rhythm = std::min(now - *m_advancedAt, m_rhythm.value_or(Seconds::max()));
        }
        m_advancedAt = before.isEmpty() ? std::nullopt : std::optional(now);
        m_toldUntil = now;
    }
    if (!m_rhythm) {
        return {};
    }
    constexpr Seconds leastMargin{300};
    const Time until = std::max(m_toldUntil, now - std::max(leastMargin, 2 * *m_rhythm));
    return {std::exchange(m_toldUntil, until), until};
}

} // namespace joinwatch::alibaba
