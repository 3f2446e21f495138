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
        QMap<QString, QString> fields; ///< By source column.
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

Schema parseSchema(const QJsonObject &version);

// Each of these answers once, or throws Error. The last two are about the application in the client's settings.
void fetchApplicationNames(Client &client, const std::function<void(const QStringList &)> &onList,
                           const OnFailure &onFailure);
void fetchApplication(Client &client, const std::function<void(const Application &)> &onApplication,
                      const OnFailure &onFailure);
void fetchSchema(Client &client, const QString &versionId, const std::function<void(const Schema &)> &onSchema,
                 const OnFailure &onFailure);

} // namespace joinwatch::alibaba
