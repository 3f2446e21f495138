#pragma once

#include "app/search/search_error.h"

#include <QJsonObject>
#include <QMap>
#include <QStringList>

#include <vector>

namespace joinwatch::alibaba {

class Client;

/// What Alibaba Cloud's API calls an app group.
struct Application
{
    QString name;
    QString id;
    QString instanceId;
    QString versionId; ///< Of the version that serves searches. Empty until there is one.
    QString status;    ///< "normal" when it runs.
    QString lockMode;  ///< "Unlock" when it is not locked.
};

struct Statistics
{
    std::optional<qint64> documents;
    QString lastUpdated; ///< When a document was last written, in a unit that is not documented.
    bool isOverQuota = false;
};

/// The layout of one version. Only these parts of the reply are kept, so its database password goes no further.
struct Schema
{
    struct Field
    {
        QString name;
        QString type;
        bool isKey = false;
        QStringList joinWith;
    };

    struct DataSource
    {
        QString type; ///< "rds", "polardb", "odps" or "opensearch".
        QString instanceId;
        QString database;
        QString table;
        QString filter;
        bool autoSync = true;
        QMultiMap<QString, QString> fields; ///< By source column.

        bool isMysql() const { return (type == u"rds" || type == u"polardb") && !table.isEmpty(); }
    };

    struct Table
    {
        QString name;
        bool isPrimary = false;
        std::vector<Field> fields;
        std::vector<DataSource> sources;

        QString keyField() const;
    };

    std::vector<Table> tables;
    QMap<QString, QString> indexes; ///< By field: an index on that field alone.
};

// These block, and throw Error. All but the first are about the application in the client's settings.
QStringList fetchApplicationNames(Client &client);
Application fetchApplication(Client &client);
Schema fetchSchema(Client &client, const QString &versionId);
Statistics fetchStatistics(Client &client, const QString &versionId);

} // namespace joinwatch::alibaba
