#pragma once

#include "models/core/masking.h"
#include "models/timeline/message_mask.h"

namespace joinwatch {

/// Hides what a colleague need not see: key values, SQL literals, and the accounts, paths and addresses in messages.
/// It walks the stored layout, so every text that a recording can hold passes through it.
class IncidentMask
{
public:
    explicit IncidentMask(const Observation &observation);

    /// A key gets the same number in every Update.
    void apply(Update &update);

private:
    template <typename Value>
    void mask(Value &value);
    void mask(Cause &cause);
    void mask(KeyLoad &load);

    KeyMask m_keys;
    MessageMask m_messages;
};

} // namespace joinwatch
