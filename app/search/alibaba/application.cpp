#include "app/search/alibaba/application.h"

#include "app/search/alibaba/alibaba_client.h"
#include "models/core/text.h"

#include <QJsonArray>
#include <QVariant>

namespace joinwatch::alibaba {
namespace {

using namespace Qt::StringLiterals;

/// The largest page size is not documented, and this default is sure to be accepted.
constexpr int applicationsPerPage = 10;
constexpr qint64 mostApplications = 2000;

Application parseApplication(const QJsonValue &group)
{
    return {group[u"name"].toString(),       group[u"id"].toVariant().toString(),
            group[u"instanceId"].toString(), group[u"currentVersion"].toVariant().toString(),
            group[u"status"].toString(),     group[u"lockMode"].toString()};
}

Schema::Table parseTable(const QString &name, const QJsonValue &json)
{
    Schema::Table table{name, json[u"primaryTable"].toBool()};
    const QJsonObject fields = json[u"fields"].toObject();
    for (const QString &field : fields.keys()) {
        const QJsonValue details = fields[field];
        table.fields.push_back({field, details[u"type"].toString().toUpper(), details[u"primaryKey"].toBool(),
                                details[u"joinWith"].toVariant().toStringList()});
    }
    return table;
}

Schema::DataSource parseDataSource(const QJsonValue &json)
{
    const QJsonValue parameters = json[u"parameters"];
    Schema::DataSource source{json[u"type"].toString(), parameters[u"instanceId"].toString(),
                              parameters[u"dbName"].toString(), parameters[u"dbTableName"].toString(),
                              parameters[u"filter"].toString().trimmed()};
    // A boolean, or "true" and "false" for older types of source.
    source.autoSync = parameters[u"autoSync"].toVariant().toString() != u"false";
    for (const QJsonValue entry : json[u"fields"].toArray()) {
        const QJsonObject mapping = entry.toObject();
        for (const QString &column : mapping.keys()) {
            source.fields.insert(column, mapping[column].toString());
        }
    }
    return source;
}

Schema parseSchema(const QJsonObject &version)
{
    Schema schema;
    const QJsonObject tables = version[u"schema"][u"tables"].toObject();
    for (const QString &name : tables.keys()) {
        schema.tables.push_back(parseTable(name, tables[name]));
    }
    for (const QJsonValue source : version[u"dataSources"].toArray()) {
        const auto table = std::ranges::find(schema.tables, source[u"tableName"].toString(), &Schema::Table::name);
        if (table != schema.tables.end()) {
            table->sources.push_back(parseDataSource(source));
        }
    }
    const QJsonObject indexes = version[u"schema"][u"indexes"][u"searchFields"].toObject();
    for (const QString &name : indexes.keys()) {
        if (const QJsonArray fields = indexes[name][u"fields"].toArray(); fields.size() == 1) {
            schema.indexes[fields.first().toString()] = name;
        }
    }
    return schema;
}

} // namespace

QString Schema::Table::keyField() const
{
    const auto key = std::ranges::find_if(fields, &Field::isKey);
    return key == fields.end() ? QString() : key->name;
}

QStringList fetchApplicationNames(Client &client)
{
    QStringList names;
    for (int page = 1;; ++page) {
        const QJsonObject reply = client.manage(
            "ListAppGroups", {},
            {{u"pageNumber"_s, QString::number(page)}, {u"pageSize"_s, QString::number(applicationsPerPage)}});
        const qint64 total = reply[u"totalCount"].toVariant().toLongLong();
        if (!reply[u"result"].isArray() && !reply.contains(u"totalCount")) {
            throw Error(Text::tr("The reply holds no list of applications."));
        }
        if (total > mostApplications) {
            throw Error(
                Text::tr("The region has more than %1 applications. Name the one to import.").arg(mostApplications));
        }
        const QJsonArray groups = reply[u"result"].toArray();
        for (const QJsonValue group : groups) {
            names.append(group[u"name"].toString());
        }
        if (groups.isEmpty() || names.size() >= total) {
            return names;
        }
    }
}

Application fetchApplication(Client &client)
{
    const QString name = client.settings().app;
    if (name.isEmpty()) {
        throw Error(Text::tr("No application is named."));
    }
    const Application application = parseApplication(client.manage("DescribeAppGroup", {name}).value(u"result"));
    if (application.name.isEmpty()) {
        throw Error(Text::tr("The reply does not describe the application %1.").arg(name));
    }
    if (application.versionId.isEmpty()) {
        throw Error(Text::tr("The application %1 has no version in service yet (its status is %2).")
                        .arg(name, application.status));
    }
    return application;
}

Schema fetchSchema(Client &client, const QString &versionId)
{
    const QJsonObject reply = client.manage("DescribeApp", {client.settings().app, u"apps"_s, versionId});
    return parseSchema(reply[u"result"].toObject());
}

Statistics fetchStatistics(Client &client, const QString &versionId)
{
    const QStringList path{client.settings().app, u"apps"_s, versionId, u"statistics"_s};
    const QJsonValue result = client.manage("DescribeAppStatistics", path).value(u"result");
    bool isCount = false;
    const qint64 documents = result[u"docCount"].toVariant().toLongLong(&isCount);
    return {.documents = isCount && documents >= 0 ? std::optional(documents) : std::nullopt,
            .lastUpdated = result[u"docLastUpdated"].toVariant().toString(),
            .isOverQuota = result[u"quota"][u"instance"][u"outOfLimit"].toVariant().toBool()};
}

} // namespace joinwatch::alibaba
