#pragma once

#include "models/core/time.h"

#include <QString>

#include <optional>

namespace joinwatch::alibaba {

/// Finds the times in which nothing was written, from readings of an application's `docLastUpdated`.
///
/// Neither its unit nor how often Alibaba Cloud refreshes it is documented. So it is believed only once it has been
/// seen to advance twice, which bounds that rhythm, and only for time well before the reading.
class Standstill
{
public:
    /// The seconds, not given before, in which no document can have been written.
    TimeRange take(Time now, const QString &lastUpdated);

private:
    QString m_value;
    std::optional<Time> m_advancedAt;
    std::optional<Seconds> m_rhythm; ///< The shortest time between two advances.
    Time m_toldUntil;
};

} // namespace joinwatch::alibaba
