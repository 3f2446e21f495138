#include "models/pipeline/pipeline_file.h"

#include "models/core/format.h"
#include "models/pipeline/filter.h"
#include "models/pipeline/pipeline_keys.h"

#include <QLocale>
#include <QRegularExpression>

#include <toml++/toml.h>

#include <sstream>

namespace joinwatch {
namespace {

// toml++ would sort a table's keys by name, so it writes only the strings and the layout is made here.

QString tomlValue(const QString &text, keys::Path = {})
{
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value<std::string>(text.toStdString()),
                                   toml::format_flags::allow_unicode_strings);
    return QString::fromStdString(stream.str());
}

QString tomlValue(const QString &text, keys::Verbatim)
{
    return tomlValue(text);
}

QString tomlValue(bool flag)
{
    return flag ? QStringLiteral("true") : QStringLiteral("false");
}

QString tomlValue(double number)
{
    return QString::number(number, 'f', QLocale::FloatingPointShortest);
}

QString tomlValue(double bytes, keys::Megabytes)
{
    return tomlValue(bytes / 1e6);
}

QString tomlValue(quint16 port)
{
    return QString::number(port);
}

QString tomlValue(Time time)
{
    return formatIso(time);
}

QString tomlValue(const QStringList &names)
{
    QStringList values;
    for (const QString &name : names) {
        values.append(tomlValue(name));
    }
    const bool needsList = names.size() != 1 || names.front().contains(u',');
    return needsList ? u'[' + values.join(u", ") + u']' : values.front();
}

QString tomlValue(const QMap<QString, QString> &names)
{
    QStringList pairs;
    for (const auto &[column, field] : names.asKeyValueRange()) {
        pairs.append(tomlValue(column) + " = " + tomlValue(field));
    }
    return "{ " + pairs.join(u", ") + " }";
}

QString tomlValue(const std::vector<Condition> &filter)
{
    return tomlValue(writeFilter(filter));
}

template <typename Enum>
QString tomlValue(Enum value, const keys::Words &words)
{
    return tomlValue(words.at(static_cast<qsizetype>(value)));
}

/// A line for each key that `listKeys` names and whose value is not the default.
template <typename Settings, typename KeyLister>
QString changedKeys(const Settings &settings, const Settings &defaults, KeyLister listKeys)
{
    QString lines;
    listKeys([&](const char *key, auto member, const auto &...how) {
        const auto &value = settings.*member;
        if (value == defaults.*member) {
            return;
        }
        if constexpr (requires { value.has_value(); }) {
            lines += QStringLiteral("%1 = %2\n").arg(key, tomlValue(*value, how...));
        } else {
            lines += QStringLiteral("%1 = %2\n").arg(key, tomlValue(value, how...));
        }
    });
    return lines;
}

} // namespace

QByteArray writePipeline(const Pipeline &pipeline)
{
    QString text = "name = " + tomlValue(pipeline.name) + u'\n';
    text += "\n[mysql]\n" + changedKeys(pipeline.mysql, {}, [](auto key) { keys::ofMysql(key); });
    for (const Role &role : pipeline.roles) {
        if (role.parent < 0) {
            text += "\n[primary]\n" + changedKeys(role, {}, [](auto key) { keys::ofPrimary(key); });
            continue;
        }
        text += "\n[[secondary]]\n" + changedKeys(role, {}, [](auto key) { keys::ofSecondary(key); });
        if (role.parent > 0) {
            text += "parent = " + tomlValue(pipeline.roles[role.parent].label()) + u'\n';
        }
    }
    const Limits defaultLimits{.enforced = keys::enforcedByDefault(pipeline.search)};
    const QString limits = changedKeys(pipeline.limits, defaultLimits, [](auto key) { keys::ofLimits(key); });
    if (!limits.isEmpty()) {
        text += "\n[limits]\n" + limits;
    }
    for (const EarlierLimits &earlier : pipeline.limits.earlier) {
        text += "\n[[earlier_limits]]\n" + changedKeys(earlier, {}, [](auto key) { keys::ofEarlierLimits(key); });
    }
    if (pipeline.search) {
        // The other kind stands in as the default, so that `kind` is always written.
        const SearchKind kind = pipeline.search->kind;
        const SearchSettings defaults{.kind =
                                          kind == SearchKind::Alibaba ? SearchKind::OpenSearch : SearchKind::Alibaba,
                                      .probe = keys::probedByDefault(kind)};
        text += "\n[search]\n" + changedKeys(*pipeline.search, defaults, [](auto key) { keys::ofSearch(key); });
    }
    return text.toUtf8();
}

bool hasComments(const QByteArray &toml)
{
    // toml++ drops comments unseen. Outside TOML's four kinds of string, every # starts one.
    static const QRegularExpression stringOrHash(
        QStringLiteral(R"re("""(?:[^\\]|\\.)*?"{3,5}|'''.*?'{3,5}|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|#)re"),
        QRegularExpression::DotMatchesEverythingOption);
    for (const QRegularExpressionMatch &match : stringOrHash.globalMatch(QString::fromUtf8(toml))) {
        if (match.capturedView() == u"#") {
            return true;
        }
    }
    return false;
}

} // namespace joinwatch
