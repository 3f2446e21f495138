#pragma once

#include "app/watch/seat.h"

namespace joinwatch {

/// A Seat as a Source: its pipeline's changes, fan-out and health arrive as queued signals.
class MysqlSource : public Source
{
    Q_OBJECT

public:
    MysqlSource(std::unique_ptr<Seat> seat, Watch watch);

    void start() override;
    void finish() override { m_seat->finish(); }
    Seat &seat() { return *m_seat; }

private:
    const Watch m_watch;
    const std::unique_ptr<Seat> m_seat;
};

} // namespace joinwatch
