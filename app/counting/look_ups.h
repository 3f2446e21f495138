#pragma once

#include "app/counting/join_statistics.h"
#include "app/mysql/join_plan.h"
#include "models/causes/cause.h"

#include <span>

namespace joinwatch {

using SteadyClock = std::chrono::steady_clock;

/// A *spelling* is a key as some row holds it. Spellings that MySQL takes for equal, such as 'abc' and 'ABC ', share
/// one *canonical* form. For integers the two are the same.
struct WantedKey
{
    int role;
    Bytes spelling;
    Bytes canonical;
};

/// What one round of queries found.
struct CountedKeys
{
    struct Count
    {
        size_t wanted; ///< Which of the keys asked for.
        qint32 documents;
        PreciseTime started;       ///< It includes every commit that was visible by then.
        bool isInSnapshot = false; ///< It includes exactly the log before `position`.
    };

    std::vector<Count> counts;
    std::vector<std::shared_ptr<const FullPass>> passes; ///< By role, where it was cheaper to count every key.
    LogPosition position;                                ///< Nothing from here on is included.
};

/// Where the keys of a first-level join lead in a join below it.
struct Routes
{
    std::vector<std::pair<std::string, std::string>> canonicalPairs;
    LogPosition position; ///< Nothing from here on was seen.
};

/// All that counting needs of the world besides the log: a server and its clocks, or a model of them in tests.
/// The queries throw only if the connection is lost.
class LookUps
{
public:
    virtual ~LookUps() = default;

    /// By the server's clock.
    virtual PreciseTime now() const = 0;
    virtual SteadyClock::time_point steadyNow() const = 0;
    virtual std::shared_ptr<const JoinPlan> plan() const = 0;
    virtual std::shared_ptr<const JoinStatistics> statistics(int role) const = 0;

    /// One for each spelling, or none at all.
    virtual std::vector<std::string> canonicalForms(const JoinPlan &plan, int role,
                                                    std::span<const Bytes> spellings) = 0;
    virtual std::optional<Routes> routes(const JoinPlan &plan, int role, std::span<const Bytes> firstSpellings) = 0;

    /// False while the server is to be left alone. Counting that is about to end is urgent.
    virtual bool mayCount(bool isUrgent) const = 0;
    /// Counts as many of the keys as one short round allows, perhaps none. The reader has taken in the log before
    /// `read`.
    virtual CountedKeys count(const std::shared_ptr<const JoinPlan> &plan, std::span<const WantedKey> keys,
                              LogPosition read) = 0;
    /// Why keys are being put off; empty if they are not.
    virtual Cause problem() const = 0;
};

} // namespace joinwatch
