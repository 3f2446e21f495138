#pragma once

#include "models/pipeline/pipeline.h"

// The keys of a pipeline file, listed once for both reading and writing.
// Each function calls key(name, member) or key(name, member, how it is written), in the order of the file.

namespace joinwatch::keys {

struct Path
{
};
/// Text whose outer spaces count.
struct Verbatim
{
};
struct Megabytes
{
};
/// The words for an enum's values, in its order.
using Words = QStringList;

void ofMysql(auto key)
{
    key("host", &MysqlSettings::host);
    key("port", &MysqlSettings::port);
    key("socket", &MysqlSettings::socket, Path());
    key("option_file", &MysqlSettings::optionFile, Path());
    key("user", &MysqlSettings::user);
    key("password_env", &MysqlSettings::passwordEnv);
    key("database", &MysqlSettings::database);
    key("tls", &MysqlSettings::tls, Words{"verify", "pinned", "off"});
    key("tls_ca", &MysqlSettings::tlsCa, Path());
    key("tls_fingerprint", &MysqlSettings::tlsFingerprint);
    key("tls_cert", &MysqlSettings::tlsCert, Path());
    key("tls_key", &MysqlSettings::tlsKey, Path());
    key("method", &MysqlSettings::method, Words{"auto", "binlog", "counters"});
    key("census", &MysqlSettings::census);
}

void ofAnyTable(auto key)
{
    key("table", &Role::table);
    key("alias", &Role::alias);
    key("key", &Role::key);
    key("filter", &Role::filter);
    key("columns", &Role::columns);
    key("not_compared", &Role::notCompared);
    key("fields", &Role::fields);
}

void ofPrimary(auto key)
{
    ofAnyTable(key);
    key("id_prefix", &Role::idPrefix, Verbatim());
    key("id_separator", &Role::idSeparator, Verbatim());
}

/// `parent` is not listed: it names another section, so it is resolved once all are read.
void ofSecondary(auto key)
{
    ofAnyTable(key);
    key("foreign_key", &Role::foreignKey);
    key("inner", &Role::inner);
}

void ofLimits(auto key)
{
    key("combined_tps", &Limits::combinedTps);
    key("triggered_tps", &Limits::triggeredTps);
    key("fanout", &Limits::fanout);
    key("source_mb_per_s", &Limits::sourceBytesPerSecond, Megabytes());
    key("engine_mb_per_s", &Limits::engineBytesPerSecond, Megabytes());
    key("capacity_tps", &Limits::capacityTps);
    key("enforced", &Limits::enforced);
    key("delay_warning_s", &Limits::delayWarningSeconds);
    key("delay_critical_s", &Limits::delayCriticalSeconds);
}

void ofEarlierLimits(auto key)
{
    key("until", &EarlierLimits::until);
    key("combined_tps", &EarlierLimits::combinedTps);
    key("triggered_tps", &EarlierLimits::triggeredTps);
}

void ofSearch(auto key)
{
    key("kind", &SearchSettings::kind, Words{"opensearch", "alibaba"});
    key("url", &SearchSettings::url);
    key("index", &SearchSettings::index);
    key("user", &SearchSettings::user);
    key("password_env", &SearchSettings::passwordEnv);
    key("api_key_env", &SearchSettings::apiKeyEnv);
    key("aws_region", &SearchSettings::awsRegion);
    key("allow_plain_http", &SearchSettings::allowPlainHttp);
    key("tls_ca", &SearchSettings::tlsCa, Path());
    key("tls_fingerprint", &SearchSettings::tlsFingerprint);
    key("region", &SearchSettings::region);
    key("app", &SearchSettings::app);
    key("profile", &SearchSettings::profile);
    key("endpoint", &SearchSettings::endpoint);
    key("vpc", &SearchSettings::vpc);
    key("probe", &SearchSettings::probe);
}

/// Only Alibaba Cloud is known to throttle.
inline bool enforcedByDefault(const std::optional<SearchSettings> &search)
{
    return !search || search->kind == SearchKind::Alibaba;
}

/// On Alibaba Cloud, searching spends the application's quota.
inline bool probedByDefault(SearchKind kind)
{
    return kind == SearchKind::OpenSearch;
}

} // namespace joinwatch::keys
