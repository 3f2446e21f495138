#pragma once

#include "models/core/masking.h"
#include "models/timeline/message_mask.h"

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
    MessageMask m_messages;
};

} // namespace joinwatch
