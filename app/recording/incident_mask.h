#pragma once

#include "models/core/masking.h"
#include "models/timeline/observation.h"

#include <QRegularExpression>

namespace joinwatch {

/// Hides what a colleague need not see: key values, SQL literals, and the accounts, paths and addresses in messages.
class IncidentMask
{
public:
    explicit IncidentMask(const Observation &observation);

    /// A key gets the same number in every Update.
    void apply(Update &update);

private:
    void maskUserData(Update &update);
    void maskMessages(Update &update) const;

    KeyMask m_keys;
    QRegularExpression m_privateText;
};

} // namespace joinwatch
