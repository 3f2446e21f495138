#pragma once

#include "models/timeline/samples.h"

namespace joinwatch {

/// The probe's readings of one minute. Every join has one a second, and most of their fields are zero or small, so
/// packed they take a tenth of the memory.
class PackedReadings
{
public:
    /// Replaces an earlier reading of the same join and second.
    void add(const JoinReading &reading);
    /// Replaces the contents of `readings`, in time order.
    void unpack(Time minute, std::vector<JoinReading> &readings) const;

private:
    std::vector<quint8> m_bytes; ///< In the order added.
};

} // namespace joinwatch
