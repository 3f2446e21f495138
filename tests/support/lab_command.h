#pragma once

#include "tests/lab/machine.h"
#include "tests/support/lab_watch.h"
#include "tests/support/next_second.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

#include <csignal>
#include <cstdio>

namespace joinwatch::test {

/// The built program, running `joinwatch COMMAND PIPELINE OPTION...` against a lab server.
class LabCommand
{
public:
    LabCommand(const QString &command, const QString &pipeline, const QStringList &options,
               const QString &password = lab::MysqlServer::monitorPassword)
    {
        const QString pipelineFile = m_folder.filePath("lab.toml");
        lab::writeFile(pipelineFile, pipeline.toUtf8());
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(lab::Shop::passwordVariable, password);
        m_process.setProcessEnvironment(environment);
        m_process.setWorkingDirectory(m_folder.path());
        QObject::connect(&m_process, &QProcess::readyReadStandardError, [this] {
            const QByteArray text = m_process.readAllStandardError();
            m_messages += text;
            std::fputs(text.constData(), stderr);
        });
        m_process.start(JOINWATCH_BINARY, QStringList{command, pipelineFile} + options);
        if (!m_process.waitForStarted(labPatienceMs)) {
            throw lab::LabError("joinwatch did not start: " + m_process.errorString());
        }
    }

    qint64 pid() const { return m_process.processId(); }
    /// In the folder that it runs in.
    QString filePath(const QString &name) const { return m_folder.filePath(name); }
    /// What it has printed to stderr so far.
    QString messages() const { return m_messages; }

    void sendSignal(int number) const
    {
        if (pid() > 0) { // Zero would mean the whole process group.
            kill(static_cast<pid_t>(pid()), number);
        }
    }

    /// Runs the event loop meanwhile, so that a stand-in can answer.
    [[nodiscard]] bool endsWithin(int patienceMs) const
    {
        return QTest::qWaitFor([this] { return m_process.state() == QProcess::NotRunning; }, patienceMs);
    }

    /// Waits for the end. -1 if it crashed or is still running.
    int exitCode()
    {
        m_process.waitForFinished(labPatienceMs);
        const bool exited = m_process.state() == QProcess::NotRunning && m_process.exitStatus() == QProcess::NormalExit;
        return exited ? m_process.exitCode() : -1;
    }

    /// Waits for the end, and takes what it printed to stdout.
    QByteArray result()
    {
        m_process.waitForFinished(labPatienceMs);
        return m_process.readAllStandardOutput();
    }

    QJsonObject report() { return QJsonDocument::fromJson(result()).object(); }

private:
    QTemporaryDir m_folder;
    QByteArray m_messages;
    QProcess m_process;
};

/// The counts of the shop's tables in `check --format json`.
inline lab::Tally countedIn(const QJsonObject &report)
{
    const auto tallyOf = [&report](const QString &name) {
        const QJsonValue table = report["tables"][name];
        return lab::TableTally{table["inserts"].toInteger(-1), table["updates"].toInteger(-1),
                               table["deletes"].toInteger(-1), table["triggered"].toInteger()};
    };
    return {.items = tallyOf("items"), .sellers = tallyOf("sellers"), .brands = tallyOf("brands")};
}

/// Waits until another process follows the server's binlog, and its window of time has begun.
[[nodiscard]] inline bool becomesWatched(lab::MysqlServer &server)
{
    const QString readers = "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE command LIKE 'Binlog Dump%'";
    const bool isWatched = QTest::qWaitFor([&] { return server.root().number(readers) > 0; }, labPatienceMs);
    awaitNextSecond();
    return isWatched;
}

/// Leaves JoinWatch the time to settle N of the last changes, which it does not wait for after a signal.
inline void awaitSettling()
{
    for (int second = 0; second < 4; ++second) {
        awaitNextSecond();
    }
}

} // namespace joinwatch::test
