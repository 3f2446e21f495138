#include "tests/support/alibaba_stand_in.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QJsonDocument>
#include <QLocale>
#include <QMessageAuthenticationCode>
#include <QRegularExpression>
#include <QUrl>

namespace joinwatch::test {
namespace {

constexpr const char *shopSearchVersion = R"({
  "id": "7001", "type": "enhanced", "status": "ok", "isCurrent": true,
  "schema": {
    "tables": {
      "goods": {"name": "goods", "primaryTable": true, "fields": {
        "goods_id": {"name": "goods_id", "type": "INT", "primaryKey": true},
        "title": {"name": "title", "type": "TEXT", "primaryKey": false},
        "price": {"name": "price", "type": "DOUBLE", "primaryKey": false},
        "shop_id": {"name": "shop_id", "type": "LITERAL", "primaryKey": false, "joinWith": ["shop"]}}},
      "shop": {"name": "shop", "primaryTable": false, "fields": {
        "sid": {"name": "sid", "type": "LITERAL", "primaryKey": true},
        "shop_name": {"name": "shop_name", "type": "LITERAL", "primaryKey": false}}}},
    "indexes": {"searchFields": {"by_id": {"fields": ["goods_id"]}, "by_shop": {"fields": ["shop_id"]},
                                 "default": {"fields": ["title", "shop_name"]}},
                "filterFields": ["goods_id", "shop_id"]}},
  "dataSources": [
    {"tableName": "goods", "type": "rds", "keyField": "goods_id",
     "fields": [{"id": "goods_id"}, {"title": "title"}, {"price": "price"}, {"shop_id": "shop_id"}],
     "parameters": {"instanceId": "rm-test", "dbName": "mall", "dbTableName": "goods_*", "dbUser": "sync",
                    "dbPassword": "%1", "filter": "state=1,kind!='draft'", "autoSync": true}},
    {"tableName": "shop", "type": "rds", "keyField": "sid", "fields": [{"code": "sid"}, {"name": "shop_name"}],
     "parameters": {"instanceId": "rm-test", "dbName": "mall", "dbTableName": "shops", "dbUser": "sync",
                    "dbPassword": "%1", "filter": "", "autoSync": "true"}}]})";

QByteArray canonicalQueryOf(const QMap<QString, QString> &query)
{
    QByteArrayList pairs;
    for (auto pair = query.begin(); pair != query.end(); ++pair) {
        pairs << pair.key().toUtf8().toPercentEncoding() + "=" + pair.value().toUtf8().toPercentEncoding();
    }
    return pairs.join('&');
}

QByteArray sha256HexOf(const QByteArray &bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex();
}

QJsonArray pageOf(const QJsonArray &all, qsizetype first, qsizetype size)
{
    return QJsonArray::fromVariantList(all.toVariantList().mid(first, size));
}

} // namespace

AlibabaStandIn::AlibabaStandIn()
    : version(QJsonDocument::fromJson(QString(shopSearchVersion).arg(databasePassword).toUtf8()).object())
    , m_server([this](const Request &request) { return answer(request); })
{
    // Enough others that the ones that matter are on the second page.
    for (int number = 0; number < 32; ++number) {
        metrics.append({QString("OtherMetric%1").arg(number), "count"});
    }
    metrics.append({{"app_realtime_write_latency", "ms"},
                    {"app_realtime_trigger_latency", "ms"},
                    {"app_write_rate_limit_qps", "count/s"},
                    {"DocSizebyApp", "B"}});
}

void AlibabaStandIn::exportKey(const QByteArray &id, const QByteArray &secret, const QByteArray &token)
{
    qputenv("ALIBABA_CLOUD_ACCESS_KEY_ID", id);
    qputenv("ALIBABA_CLOUD_ACCESS_KEY_SECRET", secret);
    qputenv("ALIBABA_CLOUD_SECURITY_TOKEN", token);
    qputenv("ALIBABA_CLOUD_CLI_PROFILE_DISABLED", "true");
}

void AlibabaStandIn::addDatapoint(const QString &metric, std::chrono::seconds age, const QJsonObject &values)
{
    const qint64 minute = (QDateTime::currentSecsSinceEpoch() - age.count()) / 60;
    QJsonObject datapoint{{"timestamp", minute * 60'000}, {"appName", "shop_search"}, {"appId", version["id"]}};
    for (const QString &key : values.keys()) {
        datapoint[key] = values[key];
    }
    std::ranges::find(metrics, metric, &Metric::name)->datapoints.append(datapoint);
}

QByteArray AlibabaStandIn::answer(const Request &request)
{
    const QByteArrayList target = request.target.split('?');
    QStringList path;
    for (const QByteArray &segment : target[0].mid(1).split('/')) {
        path << QUrl::fromPercentEncoding(segment);
    }
    Query query;
    for (QByteArray pair : target.size() > 1 ? target[1].split('&') : QByteArrayList()) {
        const QByteArrayList parts = pair.replace('+', ' ').split('=');
        query[QUrl::fromPercentEncoding(parts[0])] = QUrl::fromPercentEncoding(parts.value(1));
    }

    const bool isSearch = path.value(0) == "v3";
    const QByteArray action = isSearch ? "Search" : request.headers["x-acs-action"];
    actions << action;
    if (QByteArray refusal = isSearch ? refusalOfSearch(request, query) : refusalOfAcs3(request, query);
        !refusal.isEmpty()) {
        return refusal;
    }
    if (forbidden.contains(action)) {
        return failure(403, "Forbidden.RAM", "Not authorized.");
    }
    if (throttled[action] > 0) {
        --throttled[action];
        const QByteArray wait = "x-acs-retry-after: " + QByteArray::number(qint64(retryAfter.count())) + "\r\n";
        return isSearch ? searchFailure(403, 6015) : failure(400, "Throttling.User", "Too many calls.", wait);
    }

    const QByteArray api = request.method + " " + request.headers["x-acs-version"];
    if (isSearch) {
        return search(path.value(3), query);
    }
    if (api == "POST 2019-01-01" && query["Namespace"] == "acs_opensearch") {
        return action == "DescribeMetricMetaList" ? listMetrics(query) : listDatapoints(query);
    }
    if (api == "GET 2017-12-25" && path.mid(0, 3).join('/') == "v4/openapi/app-groups") {
        return manage(action, path.mid(3), query);
    }
    return failure(400, "InvalidParameter", "No such API.");
}

QByteArray AlibabaStandIn::refusalOfAcs3(const Request &request, const Query &query)
{
    const auto &headers = request.headers;
    QByteArrayList names;
    QByteArray lines;
    for (const QByteArray &name : headers.keys()) {
        if (name == "host" || name == "content-type" || name.startsWith("x-acs-")) {
            names << name;
            lines += name + ":" + headers[name] + "\n";
        }
    }
    const QByteArray canonical = request.method + "\n" + request.target.split('?')[0] + "\n" + canonicalQueryOf(query)
                                 + "\n" + lines + "\n" + names.join(';') + "\n" + sha256HexOf(request.body);
    const QByteArray signature = QMessageAuthenticationCode::hash("ACS3-HMAC-SHA256\n" + sha256HexOf(canonical),
                                                                  accessKeySecret, QCryptographicHash::Sha256);

    const QByteArray credential = "ACS3-HMAC-SHA256 Credential=" + QByteArray(accessKeyId) + ",";
    if (!headers["authorization"].startsWith(credential)) {
        return failure(404, "InvalidAccessKeyId.NotFound", "No such key.");
    }
    if (!isTimely(headers["x-acs-date"])) {
        return failure(400, "InvalidTimeStamp.Expired", "The date is too far off.");
    }
    if (headers["authorization"]
        != credential + "SignedHeaders=" + names.join(';') + ",Signature=" + signature.toHex()) {
        return failure(400, "SignatureDoesNotMatch", "The canonical request is " + canonical);
    }
    if (headers["x-acs-security-token"] != securityToken) {
        return failure(400, "InvalidSecurityToken.Expired", "Expired: " + headers["x-acs-security-token"]);
    }
    if (m_nonces.contains(headers["x-acs-signature-nonce"])) {
        return failure(400, "SignatureNonceUsed", "The nonce was used before.");
    }
    m_nonces << headers["x-acs-signature-nonce"];
    return {};
}

QByteArray AlibabaStandIn::refusalOfSearch(const Request &request, const Query &query) const
{
    const auto &headers = request.headers;
    QByteArray text = request.method + "\n\n" + headers["content-type"] + "\n" + headers["date"] + "\n";
    for (const QByteArray &name : headers.keys()) {
        if (name.startsWith("x-opensearch-")) {
            text += name + ":" + headers[name] + "\n";
        }
    }
    text += request.target.split('?')[0] + "?" + canonicalQueryOf(query);
    const QByteArray signature = QMessageAuthenticationCode::hash(text, accessKeySecret, QCryptographicHash::Sha1);

    const QByteArray credential = "OPENSEARCH " + QByteArray(accessKeyId) + ":";
    if (!headers["authorization"].startsWith(credential) || headers["x-opensearch-security-token"] != securityToken) {
        return searchFailure(403, 5001);
    }
    if (!isTimely(headers["date"])) {
        return searchFailure(403, 4010);
    }
    return headers["authorization"] == credential + signature.toBase64() ? QByteArray() : searchFailure(403, 4003);
}

QByteArray AlibabaStandIn::manage(const QByteArray &action, const QStringList &path, const Query &query) const
{
    const auto groupNamed = [this](const QString &name) {
        return QJsonObject{{"id", "7000"},        {"name", name},     {"instanceId", "ops-test"},
                           {"type", "enhanced"},  {"status", status}, {"currentVersion", version["id"]},
                           {"lockMode", lockMode}};
    };
    const auto success = [](const QJsonObject &result) {
        return HttpStandIn::reply(200, QJsonObject{{"requestId", "R"}, {"result", result}});
    };

    if (action == "ListAppGroups" && path.isEmpty()) {
        QJsonArray groups;
        for (const QString &name : applications) {
            groups.append(groupNamed(name));
        }
        const qsizetype size = query.value("pageSize", "10").toInt();
        const QJsonArray page = pageOf(groups, (query.value("pageNumber", "1").toInt() - 1) * size, size);
        return HttpStandIn::reply(200,
                                  QJsonObject{{"requestId", "R"}, {"totalCount", groups.size()}, {"result", page}});
    }
    if (!applications.contains(path.value(0))) {
        const QJsonObject error{{"requestId", "R"}, {"httpCode", 404}, {"code", "App.NotFound"}, {"message", "None."}};
        return HttpStandIn::reply(404, error);
    }
    const QString rest = path.mid(1).join('/');
    const QString ofVersion = "apps/" + version["id"].toString();
    if (action == "DescribeAppGroup" && rest.isEmpty()) {
        return success(groupNamed(path[0]));
    }
    if (action == "DescribeApp" && rest == ofVersion) {
        return success(version);
    }
    if (action == "DescribeAppStatistics" && rest == ofVersion + "/statistics") {
        const QJsonObject quota{{"instance", QJsonObject{{"outOfLimit", isOverQuota}}}};
        return success({{"pv", 0}, {"docCount", documents.size()}, {"docLastUpdated", "1772600000"}, {"quota", quota}});
    }
    return failure(400, "InvalidParameter", "No such action at this path.");
}

QByteArray AlibabaStandIn::listMetrics(const Query &query) const
{
    QJsonArray all;
    for (const Metric &metric : metrics) {
        all.append(QJsonObject{{"MetricName", metric.name}, {"Unit", metric.unit}, {"Periods", "60,300"}});
    }
    const qsizetype size = query.value("PageSize", "30").toInt();
    const QJsonObject resources{{"Resource", pageOf(all, (query.value("PageNumber", "1").toInt() - 1) * size, size)}};
    return HttpStandIn::reply(200, QJsonObject{{"Success", true},
                                               {"Code", "200"},
                                               {"Resources", resources},
                                               {"TotalCount", QString::number(all.size())}});
}

QByteArray AlibabaStandIn::listDatapoints(const Query &query) const
{
    const auto metric = std::ranges::find(metrics, query["MetricName"], &Metric::name);
    const qint64 start = query["StartTime"].toLongLong();
    const qint64 end = query["EndTime"].toLongLong();
    if (metric == metrics.end() || end - start > 31LL * 86'400'000 || query["Length"].toInt() > 1440) {
        return HttpStandIn::reply(200, QJsonObject{{"Success", false}, {"Code", "400"}, {"Message", "Bad request."}});
    }
    const QJsonValue application = QJsonDocument::fromJson(query["Dimensions"].toUtf8())[0]["appName"];
    QJsonArray matching;
    for (const QJsonValue datapoint : metric->datapoints) {
        const qint64 time = datapoint["timestamp"].toInteger();
        if (time > start && time <= end && datapoint["appName"] == application) {
            matching.append(datapoint);
        }
    }

    const qsizetype first = query["NextToken"].toInt();
    const QJsonDocument page(pageOf(matching, first, datapointsPerPage));
    QJsonObject reply{{"Success", true},
                      {"Code", "200"},
                      {"Period", "60"},
                      {"Datapoints", QString(page.toJson(QJsonDocument::Compact))}};
    if (first + datapointsPerPage < matching.size()) {
        reply["NextToken"] = QString::number(first + datapointsPerPage);
    }
    return HttpStandIn::reply(200, reply);
}

QByteArray AlibabaStandIn::search(const QString &application, const Query &query)
{
    if (!applications.contains(application)) {
        return searchFailure(404, 2001);
    }
    searches << query["query"];
    static const QRegularExpression form(R"(^config=start:0,hit:(\d+),format:json&&query=(.*)$)");
    static const QRegularExpression term(R"(\G(\w+):'((?:[^'\\]|\\.)*)'(?: OR |$))");
    const QRegularExpressionMatch parts = form.match(query["query"]);
    if (!parts.hasMatch() || parts.captured(1).toInt() > 500 || parts.captured(2).toUtf8().size() > 1024) {
        return searchFailure(400, 6013);
    }

    QJsonArray items;
    for (const QRegularExpressionMatch &one : term.globalMatch(parts.captured(2))) {
        const QJsonValue index = std::as_const(version)["schema"]["indexes"]["searchFields"][one.captured(1)];
        if (!index.isObject()) {
            return searchFailure(400, 6013);
        }
        const QString wanted = one.captured(2).replace(QRegularExpression(R"(\\(.))"), R"(\1)");
        for (const QJsonObject &document : std::as_const(documents)) {
            if (document[index["fields"][0].toString()] != wanted) {
                continue;
            }
            QJsonObject item{{"index_name", application}};
            for (const QString &field :
                 query.contains("fetch_fields") ? query["fetch_fields"].split(';') : document.keys()) {
                item[field] = document[field];
            }
            items.append(item);
        }
    }
    const QJsonArray page = pageOf(items, 0, parts.captured(1).toInt());
    const QJsonObject result{{"total", items.size()}, {"num", page.size()}, {"items", page}};
    const QJsonArray warnings{QJsonObject{{"code", 2112}, {"message", "A harmless ranking warning."}}};
    return HttpStandIn::reply(200, QJsonObject{{"status", "OK"}, {"errors", warnings}, {"result", result}});
}

QByteArray AlibabaStandIn::failure(int httpStatus, const QString &code, const QString &message,
                                   const QByteArray &headers) const
{
    const QJsonObject error{{"RequestId", "R"}, {"Code", code}, {"Message", message}};
    return HttpStandIn::reply(httpStatus, error, dateHeader() + headers);
}

QByteArray AlibabaStandIn::searchFailure(int httpStatus, int code) const
{
    const QJsonArray errors{QJsonObject{{"code", code}, {"message", "Refused."}}};
    return HttpStandIn::reply(httpStatus, QJsonObject{{"status", "FAIL"}, {"errors", errors}}, dateHeader());
}

QByteArray AlibabaStandIn::dateHeader() const
{
    const QDateTime now = QDateTime::currentDateTimeUtc().addSecs(clockAhead.count());
    return "Date: " + QLocale::c().toString(now, "ddd, dd MMM yyyy HH:mm:ss").toLatin1() + " GMT\r\n";
}

bool AlibabaStandIn::isTimely(const QByteArray &date) const
{
    const QDateTime now = QDateTime::currentDateTimeUtc().addSecs(clockAhead.count());
    const QDateTime signedAt = QDateTime::fromString(date, Qt::ISODate);
    return signedAt.isValid() && std::abs(signedAt.secsTo(now)) <= 15 * 60;
}

} // namespace joinwatch::test
