#pragma once

#include "tests/bench/process_usage.h"

#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace joinwatch::test {

struct TimedRun
{
    double seconds = std::numeric_limits<double>::max();
    double ownCpuSeconds = 0;
    double serverCpuSeconds = 0;
    int megabytes = 0;
    QJsonObject report;
};

/// The least time and the most memory of so many runs.
inline TimedRun bestOf(int rounds, const QStringList &command, qint64 serverPid, bool keepsOutput)
{
    TimedRun best;
    for (int round = 0; round < rounds; ++round) {
        QProcess process;
        process.setStandardOutputFile(keepsOutput ? QString() : QProcess::nullDevice());
        const double serverBefore = cpuSecondsOf(serverPid);
        QElapsedTimer timer;
        timer.start();
        process.start("/usr/bin/time", QStringList{"--format=\n%M %U %S"} + command);
        process.waitForFinished(-1);
        const double seconds = static_cast<double>(timer.nsecsElapsed()) / 1e9;
        const QByteArrayList usage = process.readAllStandardError().trimmed().split('\n').last().split(' ');
        if (seconds < best.seconds) {
            best.seconds = seconds;
            best.ownCpuSeconds = usage.value(1).toDouble() + usage.value(2).toDouble();
            best.serverCpuSeconds = cpuSecondsOf(serverPid) - serverBefore;
        }
        best.megabytes = std::max(best.megabytes, usage.first().toInt() / 1024);
        best.report = QJsonDocument::fromJson(process.readAllStandardOutput()).object();
    }
    return best;
}

} // namespace joinwatch::test
