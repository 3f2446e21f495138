#include "app/recording/block_cursor.h"

#include "models/core/error.h"
#include "models/core/text.h"

#include <QtEndian>

#include <bit>

namespace joinwatch {

void refuseBlock()
{
    throw Error(Text::tr("a block of samples cannot be decoded"));
}

double BlockCursor::real()
{
    return std::bit_cast<double>(qbswap(integer()));
}

QString BlockCursor::text()
{
    const qint64 size = length();
    return QString::fromUtf8(std::exchange(m_next, m_next + size), size);
}

Time BlockCursor::secondAfter(Time earlier)
{
    const qint64 second = earlier.time_since_epoch().count();
    return earlier + Seconds(integerWithin(-second, lastSecond - second));
}

PreciseTime BlockCursor::preciseTime()
{
    return PreciseTime(Milliseconds(integerWithin(0, lastSecond * 1000)));
}

} // namespace joinwatch
