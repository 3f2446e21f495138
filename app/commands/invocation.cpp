#include "app/commands/invocation.h"

#include "app/commands/quantities.h"
#include "app/commands/usage.h"
#include "app/platform/system.h"
#include "models/core/error.h"
#include "models/core/text.h"

#include <QCommandLineParser>
#include <QDir>
#include <QFile>

#include <array>

namespace joinwatch {
namespace {

constexpr Seconds defaultLiveTime{5};

/// Windows leaves wildcards to the program. A name that matches nothing stays, and is later reported as missing.
QStringList withWildcardsExpanded(const QStringList &names)
{
    QStringList files;
    for (const QString &name : names) {
        const QFileInfo pattern(name);
        const QFileInfoList matches = pattern.dir().entryInfoList({pattern.fileName()}, QDir::Files, QDir::Name);
        for (const QFileInfo &file : matches.isEmpty() ? QFileInfoList{pattern} : matches) {
            files.append(file.filePath());
        }
    }
    return files;
}

/// Repeats --binlog before each of the files that follow it, as a shell's wildcard gives them.
QStringList withOneBinlogPerFlag(const QStringList &arguments)
{
    const QString flag = QStringLiteral("--binlog");
    QStringList spread;
    bool isInFiles = false;
    for (const QString &argument : arguments) {
        if (argument.startsWith(u'-') || argument.endsWith(u".toml", Qt::CaseInsensitive)) {
            isInFiles = argument == flag || argument.startsWith(flag + u'=');
        } else if (isInFiles && spread.back() != flag) {
            spread.append(flag);
        }
        spread.append(argument);
    }
    return spread;
}

void declareOptions(QCommandLineParser &parser)
{
    QMap<QString, QString> valueNames;
    for (const OptionUsage &option : optionUsages()) {
        valueNames.insert(option.name, option.value);
    }
    for (const auto &[name, valueName] : valueNames.asKeyValueRange()) {
        parser.addOption({name, {}, valueName});
    }
    parser.addOption(QCommandLineOption(QStringList{"h", "help"}));
    parser.addOption(QCommandLineOption("version"));
}

/// Takes the command's name off the operands.
CommandUsage takeCommand(QStringList &operands)
{
    const std::vector<CommandUsage> commands = commandUsages();
    QStringList names;
    for (const CommandUsage &usage : std::span(commands).subspan(1)) {
        if (usage.name == operands.value(0)) {
            operands.removeFirst();
            return usage;
        }
        names.append(usage.name);
    }
    if (operands.size() > 1 && !operands.front().contains(u'.') && !QFile::exists(operands.front())) {
        throw Error(Text::tr("“%1” is not a command. The commands are %2.").arg(operands.front(), names.join(u", ")));
    }
    return commands.front();
}

void checkOptions(const QCommandLineParser &parser, const CommandUsage &usage)
{
    const std::vector<OptionUsage> options = optionUsages();
    for (const QString &name : parser.optionNames()) {
        const auto option = std::ranges::find_if(options, [&](const OptionUsage &each) {
            return each.name == name && each.commands.contains(usage.command);
        });
        if (option == options.end()) {
            const QString program = QStringLiteral("joinwatch %1").arg(usage.name).trimmed();
            throw Error(Text::tr("--%1 is not an option of “%2”. See %2 --help.").arg(name, program));
        }
        if (option->value.isEmpty()) {
            continue;
        }
        const QString value = parser.value(name);
        // SQL may begin with a comment, which has a space after its dashes.
        if (value.isEmpty() || (value.startsWith(u"--") && !value.startsWith(u"-- "))) {
            throw Error(Text::tr("--%1 needs a value: %2.").arg(name, option->value));
        }
        const QStringList words = option->value.split(u'|');
        if (words.size() > 1 && !words.contains(value, Qt::CaseInsensitive)) {
            throw Error(Text::tr("--%1 takes one of %2, not “%3”.").arg(name, words.join(u", "), value));
        }
    }
}

/// An import has one of three origins, and the options of one do not apply to the others.
void checkImport(const QCommandLineParser &parser, const QStringList &operands)
{
    const QStringList alibabaOptions{"region", "app", "profile", "endpoint", "vpc"};
    const bool isFromAlibaba =
        std::ranges::any_of(alibabaOptions, [&](const QString &name) { return parser.isSet(name); });
    const bool isFromFile = !operands.value(0).isEmpty();
    if (std::ranges::count(std::array{isFromAlibaba, isFromFile, parser.isSet("view")}, true) != 1
        || (isFromAlibaba && (!parser.isSet("region") || parser.isSet("server")))) {
        throw Error(
            Text::tr("import takes one of FILE, --view NAME and --region REGION. See joinwatch import --help."));
    }
    if (!isFromAlibaba && !parser.isSet("server")) {
        throw Error(Text::tr("--server is missing: a pipeline file whose [mysql] says where the tables are."));
    }
}

void checkOperands(const QCommandLineParser &parser, const CommandUsage &usage, const QStringList &operands)
{
    if (operands.size() > 1 && !usage.operands.contains(u"...")) {
        throw Error(Text::tr("“%1” is one argument too many. Quote a value that holds a space.").arg(operands.at(1)));
    }
    if (usage.command == Command::Import) {
        checkImport(parser, operands);
        return;
    }
    const bool lacksSource = operands.value(0).isEmpty();
    if (lacksSource && parser.isSet("binlog")) {
        throw Error(Text::tr("--binlog needs a pipeline, which names the tables and joins. Put it before --binlog."));
    }
    const auto isLeftOut = [&](const QString &word) {
        // A test message records nothing.
        return word.startsWith(u"--") && !parser.isSet(word.sliced(2)) && !parser.isSet("webhook-test");
    };
    if ((lacksSource && usage.command != Command::Window)
        || std::ranges::any_of(usage.operands.split(u' '), isLeftOut)) {
        throw Error(Text::tr("An argument is missing. Usage: joinwatch %1 %2").arg(usage.name, usage.operands));
    }
}

/// Unset if the option is not given. A mistake is reported with the option's name.
template <typename Parse>
auto parsedOption(const QCommandLineParser &parser, const QString &name, Parse parse)
    -> std::optional<decltype(parse(name))>
{
    if (!parser.isSet(name)) {
        return std::nullopt;
    }
    try {
        return parse(parser.value(name));
    } catch (const Error &error) {
        throw Error(QStringLiteral("--%1: %2").arg(name, error.message()));
    }
}

template <typename Value>
std::optional<Value> chosenOption(const QCommandLineParser &parser, const QString &name,
                                  const QMap<QString, Value> &meanings)
{
    return parsedOption(parser, name, [&](const QString &word) { return meanings.value(word.toLower()); });
}

void readWindowOfTime(const QCommandLineParser &parser, Time now, Invocation &invocation)
{
    Watch &watch = invocation.watch;
    invocation.lookBack = parsedOption(parser, "look-back", parseDuration);
    watch.lookBack = invocation.lookBack.value_or(watch.lookBack);
    watch.from = parsedOption(parser, "from", parseInstant);
    watch.to = parsedOption(parser, "to", parseInstant);
    watch.liveFor = parsedOption(parser, "for", parseDuration);
    watch.byteBudget = parsedOption(parser, "byte-budget", parseByteSize).value_or(watch.byteBudget);
    watch.binlogFiles = platform::isWindows ? withWildcardsExpanded(parser.values("binlog")) : parser.values("binlog");

    if (watch.from && invocation.lookBack) {
        throw Error(Text::tr("--from and --look-back both say where to start. Give one of them."));
    }
    if (watch.from && watch.to && *watch.from >= *watch.to) {
        throw Error(Text::tr("--from must be earlier than --to."));
    }
    if (watch.to) {
        const Seconds untilEnd = std::max(*watch.to - now, Seconds(0));
        watch.liveFor = std::min(watch.liveFor.value_or(untilEnd), untilEnd);
    }
    if (!watch.liveFor && invocation.command != Command::Window && invocation.command != Command::Record) {
        watch.liveFor = defaultLiveTime;
    }
}

void readPresentation(const QCommandLineParser &parser, Invocation &invocation)
{
    using enum OutputFormat;
    const QMap<QString, OutputFormat> formats{
        {"text", Text}, {"json", Json}, {"csv", Csv}, {"prometheus", Prometheus}, {"markdown", Markdown}};
    invocation.format = chosenOption(parser, "format", formats).value_or(Text);
    if (invocation.format == Csv && invocation.sources.size() > 1) {
        throw Error(
            joinwatch::Text::tr("--format csv takes one source, since its columns are that pipeline's tables."));
    }
    invocation.masking = parser.isSet("unmask") ? Masking::Shown : Masking::Masked;
    invocation.utc = parser.isSet("utc");
    invocation.size = parsedOption(parser, "size", parseImageSize).value_or(invocation.size);
    invocation.scale = std::max(1, parser.value("scale").toInt());
    invocation.dark = parser.value("theme").toLower() == u"dark";
}

void readTicketChoices(const QCommandLineParser &parser, Invocation &invocation)
{
    invocation.choice = {
        .prefer = chosenOption<Side>(parser, "prefer", {{"primary", Side::Primary}, {"secondary", Side::Secondary}}),
        .option =
            chosenOption<TicketOption>(parser, "option", {{"raise", TicketOption::Raise}, {"cap", TicketOption::Cap}}),
        .triggeredTps = parsedOption(parser, "tps", parseCount)};
    invocation.language = chosenOption<Language>(parser, "lang", {{"en", Language::English}, {"zh", Language::Chinese}})
                              .value_or(localLanguage());
}

void readVerifyChoices(const QCommandLineParser &parser, Invocation &invocation)
{
    invocation.changedSince = parsedOption(parser, "changed-since", parseDuration);
    invocation.sample = parsedOption(parser, "sample", parseCount);
    invocation.idsFile = parser.value("ids");
    invocation.undecidedIdsFile = parser.value("undecided-ids");
    invocation.fullSpeed = parser.isSet("full-speed");
    if (invocation.changedSince && invocation.sample) {
        throw Error(Text::tr("--changed-since and --sample both say which documents to compare. Give one of them."));
    }
}

void readWebhook(const QCommandLineParser &parser, Invocation &invocation)
{
    using enum WebhookFormat;
    const QMap<QString, WebhookFormat> formats{
        {"json", Json}, {"slack", Slack}, {"dingtalk", DingTalk}, {"feishu", Feishu}, {"wecom", WeCom}};
    invocation.webhookVariable = parser.value("webhook-env");
    invocation.webhookFormat = chosenOption(parser, "webhook-format", formats).value_or(Json);
    invocation.webhookTest = parser.isSet("webhook-test");
    if ((invocation.webhookTest || parser.isSet("webhook-format")) && invocation.webhookVariable.isEmpty()) {
        throw Error(Text::tr("--webhook-env is missing: the environment variable that holds the URL."));
    }
}

} // namespace

Invocation parseInvocation(const QStringList &arguments, Time now)
{
    QCommandLineParser parser;
    declareOptions(parser);
    if (!parser.parse(withOneBinlogPerFlag(arguments))) {
        throw Error(Text::tr("%1 See joinwatch --help.").arg(parser.errorText()));
    }
    QStringList operands = parser.positionalArguments();
    const bool wantsHelp = operands.value(0) == u"help";
    if (wantsHelp) {
        operands.removeFirst();
    }
    const CommandUsage usage = takeCommand(operands);
    if (wantsHelp || parser.isSet("help")) {
        return {.reply = helpFor(usage.command)};
    }
    if (parser.isSet("version")) {
        return {.reply = QStringLiteral("joinwatch " JOINWATCH_VERSION "\n")};
    }
    checkOptions(parser, usage);
    checkOperands(parser, usage, operands);

    Invocation invocation{.command = usage.command, .sources = operands};
    readWindowOfTime(parser, now, invocation);
    readPresentation(parser, invocation);
    readTicketChoices(parser, invocation);
    readVerifyChoices(parser, invocation);
    readWebhook(parser, invocation);
    invocation.output = parser.value("output");
    invocation.metricsFile = parser.value("metrics-file");
    invocation.record = !parser.isSet("no-record");
    invocation.startPageOnError = parser.isSet("start-page");
    invocation.alibaba.region = parser.value("region");
    invocation.alibaba.app = parser.value("app");
    invocation.alibaba.profile = parser.value("profile");
    invocation.alibaba.endpoint = parser.value("endpoint");
    invocation.alibaba.vpc = parser.isSet("vpc");
    invocation.serverPipeline = parser.value("server");
    invocation.view = parser.value("view");
    invocation.sql = parser.value("sql");
    invocation.scriptFile = parser.value("script");
    return invocation;
}

} // namespace joinwatch
