#pragma once

#include "models/timeline/update.h"

#include <tuple>

namespace joinwatch {

template <typename Value>
struct UpdateField
{
    const char *name; ///< Of a state, its row in the table `states`.
    Value Update::*member;
};

/// The recorded fields of an Update, listed once for writing, reading, merging, excerpting and masking.
/// This is their stored order, so a new one goes last. RowChanges hold row values, and are never recorded.
constexpr std::tuple updateFields{
    UpdateField{"changes", &Update::changes},
    UpdateField{"coverage", &Update::coverage},
    UpdateField{"deliveries", &Update::deliveries},
    UpdateField{"delays", &Update::delays},
    UpdateField{"readings", &Update::readings},
    UpdateField{"throttles", &Update::throttles},
    UpdateField{"keys", &Update::keys},
    UpdateField{"transactions", &Update::transactions},
    UpdateField{"events", &Update::events},
    UpdateField{"census", &Update::censuses},
    UpdateField{"open transactions", &Update::openTransactions},
    UpdateField{"mysql", &Update::mysql},
    UpdateField{"search", &Update::search},
    UpdateField{"look-back", &Update::lookBack},
    UpdateField{"checkpoint", &Update::checkpoint},
    UpdateField{"backfill", &Update::backfill},
};

/// Samples have a time, and add up. Every other field is a state, of which only the latest counts.
template <typename Value>
concept SampleList = requires(Value list) { list.front().time; } || requires(Value list) { list.front().range; };

/// Calls visit(name, member) for each field.
void forEachUpdateField(const auto &visit)
{
    std::apply([&visit](const auto &...fields) { (visit(fields.name, fields.member), ...); }, updateFields);
}

/// Calls visit(member) for each list of samples.
void forEachSampleList(const auto &visit)
{
    forEachUpdateField([&visit]<typename Value>(const char *, Value Update::*member) {
        if constexpr (SampleList<Value>) {
            visit(member);
        }
    });
}

} // namespace joinwatch
