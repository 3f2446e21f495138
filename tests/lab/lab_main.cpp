#include "tests/lab/machine.h"
#include "tests/lab/mysql_server.h"
#include "tests/lab/opensearch_server.h"
#include "tests/lab/shop.h"
#include "tests/lab/sync_worker.h"
#include "tests/lab/workload.h"

#include <QCommandLineParser>
#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QDir>
#include <QProcess>

#include <csignal>
#include <cstdio>
#include <optional>

using namespace joinwatch::lab;
using namespace std::chrono_literals;

namespace {

struct Phase
{
    QString name;
    Load load;
    std::chrono::seconds length = 24h;
};

volatile std::sig_atomic_t isInterrupted = 0;

void say(const QString &text)
{
    std::fprintf(stderr, "lab: %s\n", qUtf8Printable(text));
}

/// The phases repeat. In the demo, each calm one is long enough for the backlog to clear.
std::vector<Phase> phasesOf(const QString &workload)
{
    const Phase calmPhase{"calm", calm};
    const Phase hotSellerPhase{"hot-seller", hotSeller};
    const Phase bulkBrandPhase{"bulk-brand", bulkBrandUpdate};
    const Phase floodPhase{"primary-flood", primaryFlood};
    const auto lasting = [](const Phase &phase, std::chrono::seconds length) {
        return Phase{phase.name, phase.load, length};
    };
    if (workload == "demo") {
        return {lasting(calmPhase, 8s),  lasting(bulkBrandPhase, 90s), lasting(hotSellerPhase, 45s),
                lasting(calmPhase, 75s), lasting(floodPhase, 30s),     lasting(calmPhase, 45s)};
    }
    for (const Phase &phase : {calmPhase, hotSellerPhase, bulkBrandPhase, floodPhase}) {
        if (phase.name == workload) {
            return {phase};
        }
    }
    throw LabError(QString("There is no workload \"%1\". See --help.").arg(workload));
}

Flavour flavourOf(const QString &server)
{
    if (server != "mysql" && server != "mariadb") {
        throw LabError(QString("--server is mysql or mariadb, not \"%1\".").arg(server));
    }
    const Flavour flavour = server == "mysql" ? Flavour::MySql : Flavour::MariaDb;
    if (!MysqlServer::isInstalled(flavour)) {
        throw LabError(MysqlServer::nameOf(flavour) + " is not installed; see docs/development.md.");
    }
    return flavour;
}

/// Lets the dashboard name the transactions behind an incident.
QStringList attributionOptions(Flavour flavour)
{
    if (flavour == Flavour::MariaDb) {
        return {};
    }
    return {"--gtid-mode=ON", "--enforce-gtid-consistency=ON", "--binlog-rows-query-log-events=ON"};
}

void playUntil(const Shop &shop, const std::vector<Phase> &phases, const std::function<bool()> &waitForEnd)
{
    for (std::size_t turn = 0;; ++turn) {
        const Phase &phase = phases[turn % phases.size()];
        say("the workload is now " + phase.name);
        const Workload workload(shop, phase.load);
        for (const QDeadlineTimer end(phase.length); !end.hasExpired();) {
            if (waitForEnd() || isInterrupted) {
                return;
            }
        }
    }
}

int playWithCommand(const Shop &shop, const std::vector<Phase> &phases, const QStringList &command)
{
    qputenv(Shop::passwordVariable, MysqlServer::monitorPassword);
    QProcess process;
    process.setProcessChannelMode(QProcess::ForwardedChannels);
    process.start(command.first(), command.mid(1));
    if (!process.waitForStarted()) {
        throw LabError(QString("Cannot run %1: %2").arg(command.first(), process.errorString()));
    }
    playUntil(shop, phases, [&process] { return process.waitForFinished(100); });
    process.terminate();
    process.waitForFinished();
    return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : EXIT_FAILURE;
}

int runLab(const QCommandLineParser &options)
{
    const std::vector<Phase> phases = phasesOf(options.value("workload"));
    const Flavour flavour = flavourOf(options.value("server"));

    say("starting " + MysqlServer::nameOf(flavour));
    const MysqlServer server(flavour, attributionOptions(flavour));
    const Shop shop(server);

    std::optional<OpenSearchServer> search;
    std::optional<SyncWorker> worker;
    if (OpenSearchServer::isInstalled() && !options.isSet("no-search")) {
        say("starting OpenSearch and loading the index");
        worker.emplace(shop, search.emplace());
        worker->setPaused(options.isSet("stop-sync"));
    }

    const QTemporaryDir folder(QDir::temp().filePath("joinwatch-lab-XXXXXX"));
    const QString pipeline = folder.filePath("shop.toml");
    writeFile(pipeline, shop.pipeline(server.port(), search ? search->url() : QString()).toUtf8());
    say(QString("make changes of your own with: mariadb --socket=%1 -u root shop").arg(server.socketPath()));

    if (QStringList command = options.positionalArguments(); !command.isEmpty()) {
        return playWithCommand(shop, phases, command.replaceInStrings("{}", pipeline));
    }
    say(QString("watch with: %1=%2 joinwatch %3").arg(Shop::passwordVariable, MysqlServer::monitorPassword, pipeline));
    playUntil(shop, phases, [] {
        std::this_thread::sleep_for(100ms);
        return false;
    });
    const Tally tally = shop.tally();
    say(QString("in all: %1 combined, %2 triggered").arg(tally.combined()).arg(tally.triggered()));
    return EXIT_SUCCESS;
}

} // namespace

int main(int argc, char *argv[])
{
    const QCoreApplication application(argc, argv);
    QCommandLineParser options;
    options.setApplicationDescription("Runs a shop on throwaway servers, until Ctrl+C or until the command ends.");
    options.addHelpOption();
    options.addOptions({
        {"workload", "demo (each of the others in turn), calm, hot-seller, bulk-brand or primary-flood.", "name",
         "demo"},
        {"server", "mysql (the default, where installed) or mariadb.", "name",
         MysqlServer::isInstalled(Flavour::MySql) ? "mysql" : "mariadb"},
        {"no-search", "Leave out OpenSearch and the sync worker."},
        {"stop-sync", "Load the index, then write nothing more to it."},
    });
    options.addPositionalArgument("command", "Run against the lab; {} stands for the pipeline file.",
                                  "[-- command...]");
    options.process(application);

    for (const int signalNumber : {SIGINT, SIGTERM, SIGHUP}) {
        std::signal(signalNumber, [](int) { isInterrupted = 1; });
    }
    try {
        return runLab(options);
    } catch (const std::exception &error) {
        say(QString::fromUtf8(error.what()));
        return EXIT_FAILURE;
    }
}
