#pragma once

#include "tests/support/http_stand_in.h"

#include <QJsonArray>
#include <QSet>

#include <chrono>

namespace joinwatch::test {

/// Alibaba Cloud's management, CloudMonitor and search APIs on one loopback port, as far as they are documented.
/// It checks signatures with code of its own, and answers from the event loop of the thread that made it.
/// It starts with one application, shop_search: goods joined to shop.
class AlibabaStandIn
{
public:
    static constexpr const char *accessKeyId = "madeUpKeyId";
    static constexpr const char *accessKeySecret = "madeUpKeySecret";
    static constexpr const char *databasePassword = "made-up-database-password";

    struct Metric
    {
        QString name;
        QString unit;
        QJsonArray datapoints;
    };

    AlibabaStandIn();

    /// Puts a key in the ALIBABA_CLOUD_* variables, in place of the developer's own.
    static void exportKey(const QByteArray &id = accessKeyId, const QByteArray &secret = accessKeySecret,
                          const QByteArray &token = {});

    /// For `endpoint`.
    QString url() const { return m_server.url(); }
    void addDatapoint(const QString &metric, std::chrono::seconds age, const QJsonObject &values);

    QStringList applications{"shop_search"};
    QJsonObject version; ///< Its "id" is every application's current version.
    QList<Metric> metrics;
    QList<QJsonObject> documents;
    QString status = "normal";
    QString lockMode = "Unlock";
    bool isOverQuota = false;
    int datapointsPerPage = 1440;

    QByteArray securityToken; ///< When set, any other counts as expired.
    std::chrono::seconds clockAhead{0};
    QSet<QByteArray> forbidden;      ///< Actions. A search counts as the action "Search".
    QMap<QByteArray, int> throttled; ///< By action, how many more calls to refuse.
    std::chrono::milliseconds retryAfter{0};

    QByteArrayList actions; ///< Of every call so far.
    QStringList searches;

private:
    using Request = HttpStandIn::Request;
    using Query = QMap<QString, QString>;

    QByteArray answer(const Request &request);
    QByteArray refusalOfAcs3(const Request &request, const Query &query);
    QByteArray refusalOfSearch(const Request &request, const Query &query) const;
    QByteArray manage(const QByteArray &action, const QStringList &path, const Query &query) const;
    QByteArray listMetrics(const Query &query) const;
    QByteArray listDatapoints(const Query &query) const;
    QByteArray search(const QString &application, const Query &query);
    QByteArray failure(int httpStatus, const QString &code, const QString &message,
                       const QByteArray &headers = {}) const;
    QByteArray searchFailure(int httpStatus, int code) const;
    QByteArray dateHeader() const;
    bool isTimely(const QByteArray &date) const;

    HttpStandIn m_server;
    QSet<QByteArray> m_nonces;
};

} // namespace joinwatch::test
