#pragma once

#include "app/search/alibaba/application.h"
#include "app/search/search_backend.h"

#include <array>

namespace joinwatch::alibaba {

/// Reads an application's delays, throttled pushes and size from CloudMonitor, each datapoint once.
class CloudMonitor
{
public:
    CloudMonitor(Client &client, const Watch &watch);

    /// Adds the new datapoints to `report`. The first call reads the look-back too. Blocks, and throws Error.
    void read(const Application &application, Update &report);

    /// Makes the next read() fetch older datapoints too. False when there are none to fetch.
    bool reachBackTo(Time from);

    /// How often there is something new to read.
    Seconds period() const;
    std::vector<ServiceMetric> latest() const;
    std::optional<qint64> indexBytes() const;

private:
    enum Figure { PrimaryDelay, SecondaryDelay, ThrottledPushes, IndexSize, FigureCount };

    struct Metric
    {
        QString name; ///< Empty when CloudMonitor lists none.
        double scale = 1;
        Seconds period{60};
        TimeRange read; ///< As in the API, `from` is excluded and `to` included.
        std::optional<Time> lastDatapoint;
        double lastValue = 0;
    };

    void discover();
    void consider(const QJsonValue &description);
    void readRange(int figure, TimeRange range, const Application &application, Update &report);
    void take(int figure, Time time, double value, Update &report);

    Client &m_client;
    Time m_from;
    std::optional<Time> m_until;
    std::array<Metric, FigureCount> m_metrics;
    bool m_hasDiscovered = false;
};

} // namespace joinwatch::alibaba
