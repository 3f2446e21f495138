#include "models/pipeline/pipeline_file.h"

#include "models/core/joining.h"
#include "models/core/text.h"
#include "models/pipeline/suggestion.h"
#include "models/pipeline/toml_section.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>

#include <map>

namespace joinwatch {
namespace {

/// Fills `settings` from the keys that `listKeys` names, and refuses any other key.
template <typename Settings, typename KeyLister>
void readSection(const TomlSection &section, Settings &settings, KeyLister listKeys,
                 const QStringList &alsoAllowed = {})
{
    QStringList known;
    listKeys([&known](const char *key, const auto &...) { known.append(key); });
    section.allowOnly(known + alsoAllowed);
    listKeys([&](const char *key, auto member, const auto &...how) {
        if constexpr (requires { (settings.*member).has_value(); }) {
            section.readOptional(key, settings.*member, how...);
        } else {
            section.read(key, settings.*member, how...);
        }
    });
}

void requireKey(const TomlSection &section, const char *key, bool isGiven)
{
    if (!isGiven) {
        section.fail(key, Text::tr("This is required."));
    }
}

void checkPasswordVariable(const TomlSection &section, const QString &name, const char *key = "password_env")
{
    static const QRegularExpression variable(QStringLiteral(R"(\A([A-Za-z_]\w*)?\z)"));
    if (!name.contains(variable)) {
        section.fail(key, Text::tr("This must be the name of an environment variable, such as "
                                   "\"SHOP_PASSWORD\": not the password, and with no $."));
    }
}

void checkAddress(const TomlSection &section, const char *key, const QString &address)
{
    if (address.contains(u'@') || address.contains(u'?') || address.contains(u'#')) {
        section.fail(key, Text::tr("A pipeline never holds a secret, so an address has no login or query. Use the keys "
                                   "user and password_env."));
    }
}

void checkUrl(const TomlSection &section, const char *key, const QString &text)
{
    checkAddress(section, key, text);
    const QUrl url(text, QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != u"http" && url.scheme() != u"https")) {
        section.fail(key, Text::tr("This must be an address such as \"https://search.example.com:9200\"."));
    }
}

MysqlSettings readMysql(const TomlSection &section)
{
    MysqlSettings mysql;
    readSection(section, mysql, [](auto key) { keys::ofMysql(key); });
    checkAddress(section, "host", mysql.host);
    if (mysql.host.contains(u'/') || mysql.host.count(u':') == 1) {
        section.fail("host", Text::tr("This must be a host alone. The port and the socket have keys of their own."));
    }
    checkPasswordVariable(section, mysql.passwordEnv);
    if (!mysql.tls && !mysql.tlsFingerprint.isEmpty()) {
        mysql.tls = TlsMode::Pinned;
    }
    if (mysql.tls == TlsMode::Pinned && mysql.tlsFingerprint.isEmpty()) {
        section.fail("tls", Text::tr("\"pinned\" needs tls_fingerprint."));
    }
    return mysql;
}

SearchSettings readSearch(const TomlSection &section)
{
    SearchSettings search;
    if (!section.has("url") && (section.has("region") || section.has("app"))) {
        search.kind = SearchKind::Alibaba;
    }
    readSection(section, search, [](auto key) { keys::ofSearch(key); });
    if (!section.has("probe")) {
        search.probe = keys::probedByDefault(search.kind);
    }

    const bool isAlibaba = search.kind == SearchKind::Alibaba;
    const std::vector onlyOpenSearch{"url",        "index",           "user", "password_env", "api_key_env",
                                     "aws_region", "allow_plain_http"};
    const std::vector onlyAlibaba{"region", "app", "profile", "endpoint", "vpc"};
    for (const char *key : isAlibaba ? onlyOpenSearch : onlyAlibaba) {
        if (section.has(key)) {
            section.fail(key, Text::tr("This key belongs to kind = \"%1\".").arg(isAlibaba ? "opensearch" : "alibaba"));
        }
    }
    // A region becomes part of a host name or a header.
    static const QRegularExpression region(QStringLiteral(R"(\A[a-z0-9]+(-[a-z0-9]+)*\z)"));
    if (isAlibaba) {
        if (!search.region.contains(region)) {
            section.fail("region", Text::tr("This must be a region id, such as \"cn-hangzhou\"."));
        }
        requireKey(section, "app", !search.app.isEmpty());
        if (!search.endpoint.isEmpty()) {
            const bool hasScheme = search.endpoint.contains(u"://");
            checkUrl(section, "endpoint", hasScheme ? search.endpoint : "https://" + search.endpoint);
        }
        return search;
    }
    checkUrl(section, "url", search.url);
    if (search.user.contains(u':')) {
        section.fail("user", Text::tr("This must be the user alone. Name the password's variable with password_env."));
    }
    checkPasswordVariable(section, search.passwordEnv);
    checkPasswordVariable(section, search.apiKeyEnv, "api_key_env");
    if (!search.awsRegion.isEmpty() && !search.awsRegion.contains(region)) {
        section.fail("aws_region", Text::tr("This must be a region id, such as \"eu-west-1\"."));
    }
    if (QStringList{search.user, search.apiKeyEnv, search.awsRegion}.count(QString()) < 2) {
        section.fail(search.awsRegion.isEmpty() ? "api_key_env" : "aws_region",
                     Text::tr("Set only one of user, api_key_env and aws_region."));
    }
    return search;
}

/// `shop`.`order`, as it is copied from SQL, means shop.order.
QString withoutBackticks(QString name)
{
    static const QRegularExpression quoted(QStringLiteral(R"((?<=^|\.)`([^`]+)`(?=\.|$))"));
    return name.replace(quoted, QStringLiteral("\\1"));
}

Role readRole(const TomlSection &section, bool isPrimary, const QString &database)
{
    Role role;
    if (isPrimary) {
        readSection(section, role, [](auto key) { keys::ofPrimary(key); });
    } else {
        readSection(section, role, [](auto key) { keys::ofSecondary(key); }, {"parent"});
    }
    role.table = withoutBackticks(role.table);
    for (QStringList *columns : {&role.key, &role.foreignKey, &role.columns, &role.notCompared}) {
        std::ranges::transform(*columns, columns->begin(), withoutBackticks);
    }
    requireKey(section, "table", !role.table.isEmpty());
    if (role.table.startsWith(u'.') || role.table.endsWith(u'.')) {
        section.fail("table", Text::tr("This must be \"table\" or \"database.table\"."));
    }
    if (database.isEmpty() && !role.table.contains(u'.')) {
        section.fail("table", Text::tr("No database is named. Set database in [mysql], or write \"database.table\"."));
    }
    requireKey(section, "foreign_key", isPrimary || !role.foreignKey.isEmpty());
    if (!isPrimary && !role.key.isEmpty() && role.key.size() != role.foreignKey.size()) {
        section.fail("key", Text::tr("This must have as many columns as foreign_key."));
    }
    for (const QString &column : std::as_const(role.notCompared)) {
        if (!role.columns.isEmpty() && !role.columns.contains(column, Qt::CaseInsensitive)) {
            section.fail("not_compared",
                         Text::tr("\"%1\" is not among this table's columns. List it there too.").arg(column));
        }
    }
    return role;
}

/// The role that `parent` names: by its label, or else by its table.
int findParent(const Pipeline &pipeline, int child, const TomlSection &section)
{
    QString name;
    section.read("parent", name);
    name = withoutBackticks(name);
    if (name.isEmpty()) {
        return 0;
    }
    QStringList labels;
    std::vector<int> byLabel;
    std::vector<int> byTable;
    for (int role = 0; role < std::ssize(pipeline.roles); ++role) {
        if (role == child) {
            continue;
        }
        const TablePattern pattern = pipeline.patternOf(role);
        labels.append(pipeline.roles[role].label());
        if (labels.back() == name) {
            byLabel.push_back(role);
        }
        if (name == pattern.table || name == pattern.database + u'.' + pattern.table) {
            byTable.push_back(role);
        }
    }
    const std::vector<int> &matches = byLabel.empty() ? byTable : byLabel;
    if (matches.empty()) {
        const QString cause = Text::tr("No other table is called \"%1\".").arg(name);
        section.fail("parent", joinSentences({cause, suggestionFor(name, labels)}));
    }
    if (matches.size() > 1) {
        section.fail("parent", Text::tr("\"%1\" could mean more than one table or join. Give the one that you mean an "
                                        "alias, and name that here.")
                                   .arg(name));
    }
    return matches.front();
}

void refuseRepeats(const Pipeline &pipeline, const std::vector<TomlSection> &sections)
{
    for (int later = 1; later < std::ssize(pipeline.roles); ++later) {
        const Role &role = pipeline.roles[later];
        for (int earlier = 0; earlier < later; ++earlier) {
            const Role &other = pipeline.roles[earlier];
            if (role.label() == other.label() && !(role.alias.isEmpty() && other.alias.isEmpty())) {
                sections[role.alias.isEmpty() ? earlier : later].fail(
                    "alias", Text::tr("Another table is already called \"%1\".").arg(role.label()));
            }
            if (pipeline.patternOf(later) == pipeline.patternOf(earlier) && role.parent == other.parent
                && role.foreignKey == other.foreignKey && role.key == other.key && role.filter == other.filter) {
                sections[later].fail("table", Text::tr("This join is already listed, and would be counted twice."));
            }
        }
    }
}

/// Keeps the order of the file, except that a table waits for its parent.
std::vector<Role> parentsFirst(const std::vector<Role> &roles, const std::vector<TomlSection> &sections)
{
    constexpr int unplaced = -1;
    std::vector<Role> ordered{roles.front()};
    std::vector<int> places(roles.size(), unplaced);
    places.front() = 0;
    while (ordered.size() < roles.size()) {
        std::size_t next = 1;
        while (next < roles.size() && (places[next] != unplaced || places[roles[next].parent] == unplaced)) {
            ++next;
        }
        if (next == roles.size()) {
            sections[std::ranges::find(places, unplaced) - places.begin()].fail(
                "parent", Text::tr("The parents form a cycle that never reaches the primary table."));
        }
        places[next] = static_cast<int>(ordered.size());
        ordered.push_back(roles[next]);
        ordered.back().parent = places[roles[next].parent];
    }
    return ordered;
}

void readRoles(const TomlSection &file, Pipeline &pipeline)
{
    const std::optional<TomlSection> primary = file.section("primary");
    if (!primary) {
        file.fail("primary", Text::tr("A [primary] section that names the primary table is required."));
    }
    std::vector<TomlSection> sections = file.sections("secondary");
    if (sections.size() > maxSecondaryTables) {
        file.fail("secondary", Text::tr("A pipeline can have at most %1 secondary tables.").arg(maxSecondaryTables));
    }
    sections.insert(sections.begin(), *primary);
    for (const TomlSection &section : sections) {
        pipeline.roles.push_back(readRole(section, pipeline.roles.empty(), pipeline.mysql.database));
    }
    for (int role = 1; role < std::ssize(sections); ++role) {
        pipeline.roles[role].parent = findParent(pipeline, role, sections[role]);
    }
    refuseRepeats(pipeline, sections);
    pipeline.roles = parentsFirst(pipeline.roles, sections);
}

void checkDelays(const TomlSection &section, const Limits &limits)
{
    if (limits.delayWarningSeconds > limits.delayCriticalSeconds) {
        section.fail(section.has("delay_warning_s") ? "delay_warning_s" : "delay_critical_s",
                     Text::tr("delay_warning_s (%1) must not be above delay_critical_s (%2).")
                         .arg(limits.delayWarningSeconds)
                         .arg(limits.delayCriticalSeconds));
    }
}

/// A limit that an entry leaves out did not change at its time.
void readEarlierLimits(const TomlSection &file, Limits &limits)
{
    std::map<Time, TomlSection, std::greater<>> newestFirst;
    for (const TomlSection &section : file.sections("earlier_limits")) {
        Time until;
        section.read("until", until);
        if (!newestFirst.emplace(until, section).second) {
            section.fail("until", Text::tr("Another [[earlier_limits]] ends at the same time."));
        }
    }
    EarlierLimits earlier{.combinedTps = limits.combinedTps, .triggeredTps = limits.triggeredTps};
    for (const auto &[until, section] : newestFirst) {
        readSection(section, earlier, [](auto key) { keys::ofEarlierLimits(key); });
        limits.earlier.push_back(earlier);
    }
    std::ranges::reverse(limits.earlier);
}

void allowOnlySections(const TomlSection &file)
{
    file.allowOnly({"name", "mysql", "primary", "secondary", "limits", "earlier_limits", "search"});
}

} // namespace

Pipeline parseServers(const QByteArray &toml, const PipelineOrigin &origin)
{
    const auto document = parseToml(toml, origin);
    const TomlSection file(document, {}, origin);
    allowOnlySections(file);
    const std::optional<TomlSection> mysql = file.section("mysql");
    if (!mysql) {
        file.fail("mysql", Text::tr("A [mysql] section that says where the tables are is required."));
    }
    const std::optional<TomlSection> search = file.section("search");
    return {.mysql = readMysql(*mysql), .search = search ? std::optional(readSearch(*search)) : std::nullopt};
}

Pipeline parsePipeline(const QByteArray &toml, const PipelineOrigin &origin)
{
    const auto document = parseToml(toml, origin);
    const TomlSection file(document, {}, origin);
    allowOnlySections(file);

    Pipeline pipeline;
    file.read("name", pipeline.name);
    if (pipeline.name.isEmpty()) {
        pipeline.name = QFileInfo(origin.fileName).completeBaseName();
    }
    if (const auto section = file.section("mysql")) {
        pipeline.mysql = readMysql(*section);
    }
    readRoles(file, pipeline);
    if (const auto section = file.section("search")) {
        pipeline.search = readSearch(*section);
        requireKey(*section, "index",
                   pipeline.search->kind == SearchKind::Alibaba || !pipeline.search->index.isEmpty());
    }
    pipeline.limits.enforced = keys::enforcedByDefault(pipeline.search);
    if (const auto section = file.section("limits")) {
        readSection(*section, pipeline.limits, [](auto key) { keys::ofLimits(key); });
        checkDelays(*section, pipeline.limits);
    }
    readEarlierLimits(file, pipeline.limits);
    return pipeline;
}

} // namespace joinwatch
