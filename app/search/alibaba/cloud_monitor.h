#pragma once

#include "app/search/alibaba/application.h"
#include "app/source.h"

#include <array>

namespace joinwatch::alibaba {

/// Reads an application's delays, throttled pushes and size from CloudMonitor, each datapoint once.
class CloudMonitor
{
public:
    CloudMonitor(Client &client, const Watch &watch);

    /// Adds the new datapoints to `report`, which must live until the answer. The first call reads the look-back too.
    /// Answers once, or throws Error.
    void read(const Application &application, Update &report, const OnDone &onDone, const OnFailure &onFailure);

    /// Makes the next read() fetch older datapoints too. False when there are none to fetch.
    bool reachBackTo(Time from);

    /// How often there is something new to read.
    Seconds period() const;
    /// Empty while that side has a recent datapoint.
    QString whyNoDelay(Side side) const;
    std::optional<qint64> indexBytes() const { return m_indexBytes; }

private:
    enum Figure { PrimaryDelay, SecondaryDelay, ThrottledPushes, IndexSize, FigureCount };

    struct Metric
    {
        QString name; ///< Empty when CloudMonitor lists none.
        double scale = 1;
        Seconds period{60};
        TimeRange read; ///< As in the API, `from` is excluded and `to` included.
        std::optional<Time> lastDatapoint;
    };

    void discover(int page, qsizetype listed);
    void consider(const QJsonValue &description);
    void readNext(int figure);
    void readPage(int figure, TimeRange range, const QString &token, int page);
    void take(int figure, TimeRange range, const QJsonValue &datapoint);

    Client &m_client;
    Time m_from;
    std::optional<Time> m_until;
    std::array<Metric, FigureCount> m_metrics;
    bool m_hasDiscovered = false;
    std::optional<qint64> m_indexBytes;

    Application m_application;
    Update *m_report = nullptr;
    OnDone m_onDone;
    OnFailure m_onFailure;
};

} // namespace joinwatch::alibaba
