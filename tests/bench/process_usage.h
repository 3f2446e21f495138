#pragma once

#include <QFile>
#include <QRegularExpression>

#include <ctime>

namespace joinwatch::test {

inline double cpuSecondsOf(qint64 pid)
{
    clockid_t clock = 0;
    timespec used{};
    clock_getcpuclockid(static_cast<pid_t>(pid), &clock);
    clock_gettime(clock, &used);
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

inline int peakMegabytesOf(qint64 pid)
{
    QFile status(QString("/proc/%1/status").arg(pid));
    const QString text = status.open(QIODevice::ReadOnly) ? QString::fromUtf8(status.readAll()) : QString();
    return QRegularExpression(R"(VmHWM:\s*(\d+) kB)").match(text).captured(1).toInt() / 1024;
}

} // namespace joinwatch::test
