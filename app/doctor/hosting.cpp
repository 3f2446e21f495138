#include "app/doctor/hosting.h"

#include "models/core/text.h"

namespace joinwatch::doctor {
namespace {

Finding withRemedy(Finding finding, const QString &advice, const QString &fix = {})
{
    finding.advice = advice;
    finding.fix = fix;
    return finding;
}

} // namespace

Hosting readHosting(Connection &connection, const Login &login)
{
    Connection::Record variables;
    for (const QByteArrayList &variable :
         connection.rows("SHOW GLOBAL VARIABLES WHERE Variable_name IN"
                         " ('basedir', 'aurora_version', 'polar_log_bin', 'rds_release_date')")) {
        variables.insert(variable.first(), variable.last());
    }
    return hostingOf(login.host, variables);
}

Hosting hostingOf(const QString &host, const Connection::Record &variables)
{
    const auto isIn = [&host](const char *domain) {
        return host.endsWith(QLatin1StringView(domain), Qt::CaseInsensitive);
    };
    if (variables.contains("aurora_version")) {
        return Hosting::AmazonAurora;
    }
    if (variables.value("basedir").startsWith("/rdsdbbin/")) {
        return Hosting::AmazonRds;
    }
    if (variables.contains("polar_log_bin") || isIn(".polardb.rds.aliyuncs.com")) {
        return Hosting::AlibabaPolarDb;
    }
    if (variables.contains("rds_release_date") || isIn(".rds.aliyuncs.com")) {
        return Hosting::AlibabaRds;
    }
    return Hosting::Unknown;
}

Finding withVariableFix(Finding finding, Hosting hosting, const ServerVersion &version, const QString &assignment)
{
    const QString asParameter = QString(assignment).remove(u'\'');
    switch (hosting) {
    case Hosting::AmazonRds:
        return withRemedy(std::move(finding), Text::tr("In the instance's parameter group, set:"), asParameter);
    case Hosting::AmazonAurora:
        return withRemedy(std::move(finding), Text::tr("In the cluster's parameter group, set:"), asParameter);
    case Hosting::AlibabaRds:
    case Hosting::AlibabaPolarDb:
        return withRemedy(std::move(finding), Text::tr("In the console, under Parameters, set:"), asParameter);
    case Hosting::Unknown:
        break;
    }
    if (!version.isMariaDb && version.number >= 80000) {
        return withRemedy(std::move(finding),
                          Text::tr("Set it in your cloud console, or run this. Open sessions keep the old value."),
                          QStringLiteral("SET PERSIST %1;").arg(assignment));
    }
    return withRemedy(std::move(finding),
                      Text::tr("Set it in your cloud console, or run this and add it to the server's option file. Open "
                               "sessions keep the old value."),
                      QStringLiteral("SET GLOBAL %1;").arg(assignment));
}

Finding withBinlogOnFix(Finding finding, Hosting hosting, quint32 serverId)
{
    switch (hosting) {
    case Hosting::AmazonRds:
        return withRemedy(std::move(finding),
                          Text::tr("Amazon RDS logs changes only while automated backups are on. Set the backup "
                                   "retention period to a day or more. That restarts it, so not during an incident."));
    case Hosting::AmazonAurora:
        return withRemedy(std::move(finding),
                          Text::tr("It takes a restart, so not during an incident. In the cluster's parameter group:"),
                          QStringLiteral("binlog_format = ROW"));
    case Hosting::AlibabaPolarDb:
        return withRemedy(std::move(finding),
                          Text::tr("It takes a restart, so not during an incident. In the console, under Parameters:"),
                          QStringLiteral("loose_polar_log_bin = ON"));
    case Hosting::AlibabaRds:
        return withRemedy(std::move(finding), Text::tr("Watch the primary instance, by its own endpoint."));
    case Hosting::Unknown:
        break;
    }
    return withRemedy(
        std::move(finding),
        Text::tr("It takes a restart, so not during an incident. In the server's option file, under [mysqld], in "
                 "place of any skip-log-bin:"),
        QStringLiteral("log_bin = binlog\nbinlog_format = ROW\nserver_id = %1").arg(std::max<quint32>(serverId, 1)));
}

Finding withPurgingFix(Finding finding, Hosting hosting)
{
    switch (hosting) {
    case Hosting::AmazonRds:
    case Hosting::AmazonAurora:
        return withRemedy(std::move(finding),
                          Text::tr("Amazon RDS removes binlogs as soon as it can, unless the master user has run:"),
                          QStringLiteral("CALL mysql.rds_set_configuration('binlog retention hours', 24);"));
    case Hosting::AlibabaRds:
        return withRemedy(
            std::move(finding),
            Text::tr("In the console's backup policy, have the instance keep its local logs for 24 hours, "
                     "and allow them the space and the number of files for that."));
    case Hosting::AlibabaPolarDb:
        return withRemedy(std::move(finding),
                          Text::tr("In the console, have the cluster keep its binlogs for 24 hours or more."));
    case Hosting::Unknown:
        break;
    }
    return withRemedy(std::move(finding),
                      Text::tr("Unless they were purged just this once, have the backup job, the size limit or the "
                               "cloud's policy that removes them keep a day's worth."));
}

} // namespace joinwatch::doctor
