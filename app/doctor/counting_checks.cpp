#include "app/doctor/checks.h"

#include "app/mysql/blind_spot.h"
#include "app/mysql/connection.h"
#include "models/causes/blind_spot_cause.h"
#include "models/core/text.h"
#include "models/timeline/attribution.h"

#include <QRegularExpression>

namespace joinwatch::doctor {
namespace {

bool isPermitted(const std::function<void()> &statement)
{
    try {
        statement();
        return true;
    } catch (const MysqlError &error) {
        if (!error.isPermissionDenied()) {
            throw;
        }
        return false;
    }
}

/// The privileges on *.*, those of active roles included. On MariaDB the lines also hold the password's hash.
QByteArrayList globalPrivileges(Connection &connection)
{
    static const QRegularExpression globalGrant(QStringLiteral(R"(^GRANT ([A-Z_, ]+) ON \*\.\* TO )"));
    QByteArrayList privileges;
    for (const QByteArrayList &row : connection.rows("SHOW GRANTS")) {
        privileges += globalGrant.match(QString::fromUtf8(row[0])).captured(1).toLatin1().replace(", ", ",").split(',');
    }
    return privileges;
}

/// What keeps the binlog from being read at all.
Findings binlogObstacles(const CheckedServer &server, const QByteArrayList &privileges)
{
    Connection &connection = server.connection;
    const ServerSettings &settings = server.settings;
    Findings obstacles;
    QStringList missing;
    if (!privileges.contains("REPLICATION SLAVE") && !privileges.contains("ALL PRIVILEGES")) {
        missing.append(QStringLiteral("REPLICATION SLAVE"));
    }
    if (settings.logsChanges && !isPermitted([&] { readBinlogStatus(connection); })) {
        missing.append(QStringLiteral("REPLICATION CLIENT"));
    }
    if (!missing.isEmpty()) {
        obstacles.push_back({Level::Problem, Text::tr("Grants"), Text::tr("This account may not read the binlog."),
                             Text::tr("As an administrator, run:"),
                             grantStatement(connection, missing.join(u", "), QStringLiteral("*.*"))});
    }
    if (!settings.logsChanges) {
        obstacles.push_back(withBinlogOnFix({Level::Problem, Text::tr("Binlog"), Text::tr("The binlog is off.")},
                                            server.hosting, settings.serverId));
    } else if (settings.binlogFormat != u"ROW") {
        const QString text = Text::tr("binlog_format is %1, which logs statements and not the rows that they change.");
        obstacles.push_back(withVariableFix({Level::Problem, Text::tr("Binlog"), text.arg(settings.binlogFormat)},
                                            server.hosting, connection.version(),
                                            QStringLiteral("binlog_format = 'ROW'")));
    }
    return obstacles;
}

Findings checkReadableBinlog(const CheckedServer &server, const Pipeline &pipeline)
{
    Connection &connection = server.connection;
    const ServerSettings &settings = server.settings;
    const QString topic = Text::tr("Binlog");
    Findings findings{{Level::Ok, Text::tr("Grants"), Text::tr("This account may read the binlog.")}};
    if (const std::optional<BlindSpot> blindSpot = findBlindSpot(connection, pipeline, settings)) {
        const auto [text, advice, fix] =
            wordingInParts(std::get<BlindSpotCause>(blindSpot->cause.code), blindSpot->cause.arguments);
        findings.push_back({Level::Problem, topic, text, advice, fix});
    } else if (settings.rowImage == u"FULL") {
        findings.push_back({Level::Ok, topic, Text::tr("On, in row format, with full row images.")});
    }
    if (settings.rowImage != u"FULL") {
        const QString text = Text::tr("binlog_row_image is %1, so some of a look-back's fan-out will be estimated.");
        findings.push_back(withVariableFix({Level::Warning, topic, text.arg(settings.rowImage)}, server.hosting,
                                           connection.version(), QStringLiteral("binlog_row_image = 'FULL'")));
    }
    append(findings, checkStream(server));
    return findings;
}

Finding checkCounters(Connection &connection, const ServerSettings &settings)
{
    const QString topic = Text::tr("Counters");
    if (!settings.hasPerformanceSchema) {
        return {Level::Problem, topic,
                Text::tr("performance_schema is off, so there are no counters to estimate from."),
                Text::tr("Use the binlog instead. Turning counters on takes a restart, with this under [mysqld] or "
                         "among a cloud's parameters:"),
                QStringLiteral("performance_schema = ON")};
    }
    const QByteArray table = "performance_schema.table_io_waits_summary_by_table";
    if (!isPermitted([&] { connection.rows("SELECT 1 FROM " + table + " LIMIT 0"); })) {
        return {Level::Problem, topic, Text::tr("This account may not read the row counters."),
                Text::tr("As an administrator, run:"),
                grantStatement(connection, QStringLiteral("SELECT"), QString::fromLatin1(table))};
    }
    return {Level::Warning, topic, Text::tr("Figures will be estimated from row counters, with no look-back.")};
}

/// Nothing here changes a figure, so what is missing is only noted.
Findings checkAuthors(const CheckedServer &server, const QByteArrayList &privileges)
{
    Connection &connection = server.connection;
    const QString topic = Text::tr("Authors");
    const QString optional = Text::tr("This is optional. As an administrator, run:");
    const bool hasPerformanceSchema = server.settings.hasPerformanceSchema;
    QStringList grants;
    for (const QByteArray table : {"performance_schema.threads", "performance_schema.session_connect_attrs"}) {
        if (hasPerformanceSchema && !isPermitted([&] { connection.rows("SELECT 1 FROM " + table + " LIMIT 0"); })) {
            grants.append(grantStatement(connection, QStringLiteral("SELECT"), QString::fromLatin1(table)));
        }
    }

    Findings findings;
    if (!privileges.contains("PROCESS") && !privileges.contains("ALL PRIVILEGES")) {
        const bool namesSome = hasPerformanceSchema && grants.isEmpty() && !connection.version().isMariaDb;
        findings.push_back({Level::Note, topic,
                            namesSome ? Text::tr("Without PROCESS, large transactions show only once they have "
                                                 "committed, and a job that then disconnects is not named.")
                                      : Text::tr("Without PROCESS, large transactions show only once they have "
                                                 "committed, and their account and host are not named."),
                            optional, grantStatement(connection, QStringLiteral("PROCESS"), QStringLiteral("*.*"))});
    }
    if (!grants.isEmpty()) {
        findings.push_back(
            {Level::Note, topic,
             Text::tr("Without two tables of performance_schema, the program behind a large transaction is not named."),
             optional, grants.join(u'\n')});
    }
    if (findings.empty()) {
        findings.push_back({Level::Ok, topic,
                            hasPerformanceSchema
                                ? Text::tr("The account, host and program of a large transaction can be looked up.")
                                : Text::tr("The account and host of a large transaction can be looked up. Its program "
                                           "would need performance_schema, which is off.")});
    }
    return findings;
}

Findings checkStatements(const CheckedServer &server)
{
    Connection &connection = server.connection;
    const QString setting = statementSettingOf(connection.version().isMariaDb);
    const QList<QByteArrayList> variable = connection.rows("SHOW GLOBAL VARIABLES LIKE " + quoteLiteral(setting));
    if (variable.isEmpty() || variable.first().last() == "ON") {
        return {};
    }
    const QString text = Text::tr("%1 is off, so the statements of large transactions are not shown. Logging them is "
                                  "optional, and makes the binlog larger.");
    return {withVariableFix({Level::Note, Text::tr("Binlog"), text.arg(setting)}, server.hosting, connection.version(),
                            setting + " = 'ON'")};
}

} // namespace

Findings checkCounting(const CheckedServer &server, const Pipeline &pipeline)
{
    Connection &connection = server.connection;
    const QByteArrayList privileges = globalPrivileges(connection);
    const Method method = pipeline.mysql.method;
    Findings findings = method == Method::Counters ? Findings() : binlogObstacles(server, privileges);
    if (method != Method::Counters && findings.empty()) {
        findings = checkReadableBinlog(server, pipeline);
    } else if (method != Method::Binlog) {
        Finding counters = checkCounters(connection, server.settings);
        if (method == Method::Counters && counters.fix.isEmpty()) {
            counters.advice = Text::tr("For exact counts from the binlog, set under [mysql]:");
            counters.fix = QStringLiteral("method = \"auto\"");
        }
        // Where counters can stand in, an unreadable binlog only costs precision.
        for (Finding &obstacle : findings) {
            obstacle.level = counters.level;
        }
        findings.push_back(counters);
    }

    append(findings, checkAuthors(server, privileges));
    if (method != Method::Counters && server.settings.logsChanges) {
        append(findings, checkStatements(server));
    }
    return findings;
}

} // namespace joinwatch::doctor
