#include "app/commands/usage.h"

#include "models/core/text.h"

namespace joinwatch {
namespace {

QString helpEntry(const QString &term, const QString &text)
{
    constexpr int termWidth = 26;
    const QString indent(termWidth + 2, u' ');
    const QString head = term.size() < termWidth ? term.leftJustified(termWidth) : term + u'\n' + indent;
    return "  " + head + QString(text).replace(u'\n', u'\n' + indent) + u'\n';
}

QString synopsisOf(const CommandUsage &usage)
{
    return QStringLiteral("joinwatch %1 %2").arg(usage.name, usage.operands).simplified();
}

} // namespace

std::vector<CommandUsage> commandUsages()
{
    return {
        {Command::Window,
         {},
         "[SOURCE...]",
         Text::tr("Opens the window."),
         {"shop.toml", "check shop.toml --look-back 15m", "ticket shop.toml --prefer primary",
          "screenshot incident.jwrec --output incident.png"}},
        {Command::Check,
         "check",
         "SOURCE...",
         Text::tr("Reports the rates and fan-out against the limits."),
         {"check shop.toml", "check shop.toml --look-back 0s --for 30s --format json", "check pipelines/*.toml",
          "check shop.toml --binlog mysql-bin.0000*",
          "check shop.jwrec --from 2027-01-02T01:00Z --to 2027-01-02T02:00Z"}},
        {Command::Ticket,
         "ticket",
         "SOURCE",
         Text::tr("Drafts the ticket that raises or caps the limit."),
         {"ticket shop.toml --prefer primary", "ticket incident.jwrec --option raise --lang zh --format markdown"}},
        {Command::Screenshot,
         "screenshot",
         "SOURCE... --output FILE",
         Text::tr("Renders the dashboard, with no display needed."),
         {"screenshot shop.toml --output shop.png", "screenshot shop.jwrec --output shop.pdf --size 1920x1080"}},
        {Command::Report,
         "report",
         "SOURCE",
         Text::tr("Writes the post-mortem of the latest incident."),
         {"report shop.jwrec --output post-mortem.pdf",
          "report shop.jwrec --from 2027-01-02T01:00Z --to 2027-01-02T02:00Z --lang zh"}},
        {Command::Record,
         "record",
         "PIPELINE... --output FILE",
         Text::tr("Records until stopped. Resumes an existing file."),
         {"record shop.toml --output shop.jwrec --for 8h",
          "record shop.toml --output shop.jwrec --metrics-file textfiles/shop.prom",
          "record shop.toml orders.toml --output recordings",
          "record shop.toml --webhook-env HOOK --webhook-format slack --webhook-test"}},
        {Command::Doctor,
         "doctor",
         "PIPELINE",
         Text::tr("Checks the set-up, and prints the fix for each finding."),
         {"doctor shop.toml"}},
        {Command::Import,
         "import",
         "FILE --server PIPELINE",
         Text::tr("Prints the pipeline for a SELECT, a view, a Canal or\n"
                  "Logstash file, or an Alibaba Cloud application."),
         {"import items.sql --server server.toml > shop.toml", "import --view item_documents --server server.toml",
          "import --region cn-hangzhou", "import --region cn-hangzhou --app shop > shop.toml"}},
        {Command::Verify,
         "verify",
         "PIPELINE",
         Text::tr("Compares the index with MySQL."),
         {"verify shop.toml --ids wrong.tsv", "verify shop.toml --changed-since 2h",
          "verify shop.toml --sample 5000 --format json"}},
        {Command::Plan,
         "plan",
         "PIPELINE --sql STATEMENT",
         Text::tr("Prices an UPDATE or DELETE without running it."),
         {"plan shop.toml --sql \"UPDATE sellers SET level = 2 WHERE region = 7\"",
          "plan shop.toml --sql @change.sql --script paced.sql"}},
    };
}

std::vector<OptionUsage> optionUsages()
{
    using enum Command;
    const QList watching{Window, Check, Ticket, Screenshot, Report, Record};
    const QList reading{Window, Check, Ticket, Screenshot, Report};
    const QList reporting{Check, Ticket, Screenshot, Report};
    const QList printing{Check, Ticket, Screenshot, Report, Verify, Plan};
    return {
        {"format", "text|json|csv|prometheus", {Check}, Text::tr("Default: text.")},
        {"format", "text|markdown|json", {Ticket}, Text::tr("Default: text.")},
        {"prefer",
         "primary|secondary",
         {Ticket},
         Text::tr("Whose freshness matters. Default: the side\n"
                  "that is further behind.")},
        {"option", "raise|cap", {Ticket}, Text::tr("Draft this option, whatever is recommended.")},
        {"tps", "NUMBER", {Ticket}, Text::tr("Ask for this limit of triggered writes.")},
        {"lang", "en|zh", {Ticket, Report}, Text::tr("Default: zh in a Chinese locale, else en.")},
        {"output", "FILE", {Screenshot}, Text::tr("A .png, .svg or .pdf file.")},
        {"size", "WIDTHxHEIGHT", {Screenshot}, Text::tr("Default: 1366x768.")},
        {"scale", "1|2|3", {Screenshot}, Text::tr("Pixels of a PNG per unit of size. Default: 1.")},
        {"theme", "light|dark", {Screenshot}, Text::tr("Default: light.")},
        {"output", "FILE", {Report}, Text::tr("A .md or .pdf file. Default: Markdown on stdout.")},
        {"output",
         "FILE",
         {Record},
         Text::tr("The recording to create or add to. With several\npipelines a folder, which gets one for each.")},
        {"metrics-file", "FILE", {Record}, Text::tr("Keep this Prometheus text file current.")},
        {"webhook-env", "VARIABLE", {Record}, Text::tr("Post each change of status to the URL in it.")},
        {"webhook-format", "json|slack|dingtalk|feishu|wecom", {Record}, Text::tr("Default: json.")},
        {"webhook-test", {}, {Record}, Text::tr("Post a test message, and record nothing.")},
        {"server",
         "PIPELINE",
         {Import},
         Text::tr("Its [mysql] says where the tables are. That and\nany [search] are carried over.")},
        {"view", "NAME", {Import}, Text::tr("Import this view, in place of FILE.")},
        {"region", "REGION", {Import}, Text::tr("Import from Alibaba Cloud, such as cn-hangzhou.")},
        {"app", "NAME", {Import}, Text::tr("Without it, the applications are listed.")},
        {"profile", "NAME", {Import}, Text::tr("A profile of ~/.aliyun/config.json.")},
        {"endpoint", "URL", {Import}, Text::tr("Replaces Alibaba Cloud's public hosts.")},
        {"vpc", {}, {Import}, Text::tr("Use Alibaba Cloud's private hosts.")},
        {"changed-since", "DURATION", {Verify}, Text::tr("Only the documents that the binlog has touched.")},
        {"sample", "NUMBER", {Verify}, Text::tr("Only so many, chosen at random.")},
        {"ids", "FILE", {Verify}, Text::tr("List the wrong documents there, for a repair job.")},
        {"undecided-ids", "FILE", {Verify}, Text::tr("List those that may be merely late there.")},
        {"full-speed", {}, {Verify}, Text::tr("Do not pause to spare the servers.")},
        {"sql", "STATEMENT", {Plan}, Text::tr("It is never sent. @FILE reads it from a file.")},
        {"script", "FILE", {Plan}, Text::tr("Write the same change there, in paced chunks.")},
        {"format", "text|json", {Verify, Plan}, Text::tr("Default: text.")},
        {"look-back", "DURATION", watching,
         Text::tr("History to show: 90s, 15m or 1h30m. The status\n"
                  "rests on at least an hour; only 0s reads none.\n"
                  "Default: 1h; all of a recording or file.")},
        {"for", "DURATION", reporting, Text::tr("How long to watch live; 0s is not at all.\nDefault: 5s.")},
        {"for", "DURATION", {Window, Record}, Text::tr("How long to watch live. Default: until stopped.")},
        {"from", "TIME", watching,
         Text::tr("Start here, in place of --look-back. Needs a zone:\n"
                  "2027-01-02T01:00Z or \"2027-01-02 09:00 +08:00\".")},
        {"to", "TIME", watching, Text::tr("Count nothing from this time on.")},
        {"binlog", "FILE...", reading, Text::tr("Read downloaded binlog files, not the stream.")},
        {"byte-budget", "SIZE", watching,
         Text::tr("The most binlog that a look-back reads from the\n"
                  "server. Default: 8GB.")},
        {"unmask", {}, printing + QList{Record}, Text::tr("Show keys, accounts and SQL literals.")},
        {"utc", {}, printing, Text::tr("Show times in UTC, not in the local zone.")},
        {"start-page",
         {},
         {Window},
         Text::tr("If SOURCE cannot be opened, say why on the start\npage instead of exiting.")},
        {"no-record", {}, {Window}, Text::tr("Keep no recording of what the window watches.")},
    };
}

QString helpFor(Command command)
{
    const std::vector<CommandUsage> commands = commandUsages();
    const CommandUsage &usage = *std::ranges::find(commands, command, &CommandUsage::command);

    QString help;
    if (command == Command::Window) {
        help += Text::tr("JoinWatch shows update rates and join fan-out between MySQL and OpenSearch.") + "\n\n";
        help += Text::tr("Usage:") + u'\n';
        for (const CommandUsage &each : commands) {
            help += helpEntry(synopsisOf(each), each.summary);
        }
    } else {
        help += Text::tr("Usage:") + u' ' + synopsisOf(usage) + u'\n' + usage.summary + u'\n';
    }
    if (usage.operands.contains(u"SOURCE")) {
        help += u'\n' + Text::tr("SOURCE is a pipeline file, which is watched live, or a recording.") + u'\n';
    }

    help += u'\n' + Text::tr("Options:") + u'\n';
    for (const OptionUsage &option : optionUsages()) {
        if (option.commands.contains(command)) {
            help += helpEntry("--" + option.name + u' ' + option.value, option.help);
        }
    }
    help += helpEntry("-h, --help", Text::tr("Show this text. Each command has its own."));
    help += helpEntry("--version", Text::tr("Show the version."));

    help += u'\n' + Text::tr("Examples:") + u'\n';
    for (const QString &example : usage.examples) {
        help += "  joinwatch " + example + u'\n';
    }
    help += u'\n';
    if (command == Command::Window || command == Command::Check) {
        help += Text::tr("check exits 0 for ok, 1 for warning, 2 for critical and 3 for unknown.") + u'\n';
        help += Text::tr("Of several, the worst counts: critical, then unknown, then warning.") + u'\n';
    } else if (command == Command::Doctor) {
        help += Text::tr("doctor exits 0 when all is well, 1 for a warning and 2 for a problem.") + u'\n';
    } else if (command == Command::Verify) {
        help += Text::tr("verify exits 0 when all is the same, 2 for differences and 3 when cut short or undecided.")
                + u'\n';
    } else if (command == Command::Plan) {
        help += Text::tr("plan exits 0 when the statement is fine as it is, 1 when it should be paced or wait, and 3 "
                         "when it cannot tell.")
                + u'\n';
    }
    return help + Text::tr("Every command exits 3 on an error.") + u'\n';
}

} // namespace joinwatch
