#include "tests/lab/opensearch_server.h"

#include "tests/lab/child_process.h"
#include "tests/lab/machine.h"

#include <QDir>

#include <filesystem>

namespace joinwatch::lab {
namespace {

/// tests/setup.sh chooses the same.
QString openSearchFolder()
{
    const QString version = qEnvironmentVariable("JOINWATCH_LAB_OPENSEARCH", "3.5");
    return serversFolder() + (version == "3.5" ? QString("/opensearch") : "/opensearch-" + version);
}

QString openSearchPath(const QString &path)
{
    return openSearchFolder() + "/libexec/opensearch/" + path;
}

QString javaProgram()
{
    return openSearchFolder() + "/lib/jvm/bin/java";
}

} // namespace

OpenSearchServer::OpenSearchServer()
    : m_port(freePort())
    , m_home(QDir::temp().filePath("joinwatch-opensearch-XXXXXX"))
{
    if (!m_home.isValid()) {
        throw LabError("Cannot create a temporary folder: " + m_home.errorString());
    }
    createHome();
    start();
}

OpenSearchServer::~OpenSearchServer() = default;

bool OpenSearchServer::isInstalled()
{
    return QFileInfo::exists(openSearchPath("lib")) && QFileInfo::exists(javaProgram());
}

/// Starts Java itself, because OpenSearch's script runs two more JVMs first and asks for a server's resources.
void OpenSearchServer::start()
{
    QStringList arguments{"-Xms512m",
                          "-Xmx512m",
                          "-XX:+UseSerialGC",
                          "-XX:TieredStopAtLevel=1",
                          "-XX:-UsePerfData",
                          "-Djava.io.tmpdir=" + m_home.filePath("tmp"),
                          "-Djava.net.preferIPv4Stack=true",
                          "-Dlog4j2.disable.jmx=true",
                          "-Dopensearch.path.home=" + m_home.path(),
                          "-Dopensearch.path.conf=" + m_home.filePath("config"),
                          "-Dopensearch.distribution.type=tar",
                          "-cp",
                          openSearchPath("lib/*"),
                          "org.opensearch.bootstrap.OpenSearch"};
    // Version 3 guards itself with an agent, and version 2 with Java's security manager.
    const QString agent = openSearchPath("agent/opensearch-agent.jar");
    arguments.prepend(QFileInfo::exists(agent) ? "-javaagent:" + agent : QString("-Djava.security.manager=allow"));
    // OpenSearch refuses to run as root.
    m_process = std::make_unique<ChildProcess>(javaProgram(), arguments, m_home.filePath("server.log"),
                                               ChildProcess::User::Unprivileged);
    m_process->waitUntil(
        [this] { return httpRequest(m_port, "GET", "/_cluster/health?wait_for_status=yellow").status == 200; });
}

void OpenSearchServer::kill()
{
    m_process.reset();
}

qint64 OpenSearchServer::pid() const
{
    return m_process ? m_process->pid() : 0;
}

QJsonObject OpenSearchServer::request(const QByteArray &method, const QByteArray &path, const QByteArray &body) const
{
    const HttpReply reply = httpRequest(m_port, method, path, body);
    if (reply.status / 100 != 2) {
        throw LabError(QString("%1 %2 gave status %3: %4")
                           .arg(method, path, QString::number(reply.status), reply.body.left(1000)));
    }
    return reply.json();
}

void OpenSearchServer::createHome() const
{
    const QDir home(m_home.path());
    for (const char *folder : {"config", "modules", "plugins", "logs", "tmp"}) {
        home.mkdir(folder);
    }
    QFile::link(openSearchPath("lib"), home.filePath("lib"));
    // Each further module adds to the start-up time. Version 2 may not follow a link out of its home to read one.
    for (const char *module : {"modules/transport-netty4", "modules/reindex"}) {
        std::filesystem::copy(openSearchPath(module).toStdString(), home.filePath(module).toStdString(),
                              std::filesystem::copy_options::recursive);
    }
    writeFile(home.filePath("config/opensearch.yml"),
              QString("discovery.type: single-node\n"
                      "network.host: 127.0.0.1\n"
                      "http.port: %1\n"
                      "transport.port: %2\n"
                      "cluster.routing.allocation.disk.threshold_enabled: false\n"
                      // Otherwise garbage that is not yet collected counts, and requests are refused at random.
                      "indices.breaker.total.use_real_memory: false\n")
                  .arg(m_port)
                  .arg(freePort())
                  .toUtf8());
    writeFile(home.filePath("config/log4j2.properties"), "appender.console.type = Console\n"
                                                         "appender.console.name = console\n"
                                                         "rootLogger.level = warn\n"
                                                         "rootLogger.appenderRef.console.ref = console\n");
    ChildProcess::handOver(home.path());
}

} // namespace joinwatch::lab
