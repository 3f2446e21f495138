#include "app/counting/estimate.h"

#include "models/causes/counting_cause.h"

namespace joinwatch {

Cause causeOf(Inexact inexact, const Cause &lookUpProblem)
{
    using enum CountingCause;
    switch (inexact) {
    case Inexact::No:
        break;
    case Inexact::Unsettled:
        return {KeyNeverQuiet};
    case Inexact::Paths:
        return {PathsCounted};
    case Inexact::Drifted:
        return {UnseenMoves};
    case Inexact::Untraced:
        return {NotTraced};
    case Inexact::Overflowed:
        return {TooManyKeys};
    case Inexact::Unindexed:
        return {NoIndex};
    case Inexact::Unanswered:
        return lookUpProblem.isEmpty() ? Cause(NotCountedYet) : lookUpProblem;
    case Inexact::Keyless:
        return {KeysUnknown};
    case Inexact::Misread:
        return {ColumnsMoved};
    }
    return {};
}

Margin DriftBudget::take(int role, KeyTable::Key key, const Estimate &estimate)
{
    auto &[from, to, taken] = m_shares[{role, m_changesOfKey[{role, key}]++}];
    from = std::min(from, estimate.driftBefore);
    to = std::max(to, estimate.driftBefore + estimate.drift);
    const auto share = static_cast<double>(to - from);
    const auto drift = static_cast<double>(estimate.drift);
    const double room = std::max(static_cast<double>(estimate.most) - estimate.documents, 0.0);
    const Margin margin{std::min({share - taken.below, drift, estimate.documents}),
                        std::min({share - taken.above, drift, room})};
    taken = {taken.below + margin.below, taken.above + margin.above};
    return margin;
}

} // namespace joinwatch
