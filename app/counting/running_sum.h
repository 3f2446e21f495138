#pragma once

#include <utility>

namespace joinwatch {

/// The log is taken in at two ends. From the origin onwards it comes in order. History comes in stretches, the newest
/// first, but each of them oldest to newest:
///
///     ... [ stretch 3 -> ) [ stretch 2 -> ) [ stretch 1 -> ) origin [ later log -> ...
enum class LogEnd : bool { Later, Earlier };

/// A sum over the log that is zero at the origin, and so counts backwards into history.
template <typename Number>
struct RunningSum
{
    Number later = 0;     ///< Where the later log has been read to.
    Number earlier = 0;   ///< At the start of the earliest finished stretch.
    Number inStretch = 0; ///< Since the start of the stretch that is being read.

    /// For an earlier stretch this is counted from its start, whose own value is known only at its end.
    Number at(LogEnd end) const { return end == LogEnd::Later ? later : inStretch; }
    void add(LogEnd end, Number amount) { (end == LogEnd::Later ? later : inStretch) += amount; }
    /// As far as the stretch has been read.
    Number atStartOfStretch() const { return earlier - inStretch; }
    void endStretch() { earlier -= std::exchange(inStretch, 0); }
};

} // namespace joinwatch
