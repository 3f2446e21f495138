#pragma once

#include "models/core/masking.h"
#include "models/timeline/message_mask.h"

namespace joinwatch {

/// Hides what a colleague need not see: key values, SQL literals, authors, and the accounts and paths in messages.
/// It walks the stored layout, so every text that a recording can hold passes through it.
class IncidentMask
{
public:
    explicit IncidentMask(const Observation &observation);

    /// A key or an author gets the same number in every Update.
    void apply(Update &update);

private:
    template <typename Value>
    void mask(Value &value);
    void mask(Cause &cause);
    void mask(KeyLoad &load);
    void mask(std::optional<Author> &author);

    AuthorMask m_authors;
    KeyMask m_keys;
    MessageMask m_messages;
};

} // namespace joinwatch
