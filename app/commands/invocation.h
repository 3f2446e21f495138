#pragma once

#include "app/source.h"
#include "models/alerts/webhook_format.h"
#include "models/ticket/ticket.h"

#include <QSize>

namespace joinwatch {

enum class Command { Window, Check, Ticket, Screenshot, Report, Record, Doctor, Import, Verify, Plan };
enum class OutputFormat { Text, Json, Csv, Prometheus, Markdown };

/// As monitoring plugins use them.
enum ExitCode { ExitOk = 0, ExitWarning = 1, ExitCritical = 2, ExitUnknown = 3 };

/// A command line, checked and with its defaults filled in.
struct Invocation
{
    Command command = Command::Window;
    QString reply; ///< The help or version that was asked for. Nothing else is then done.
    QStringList sources;

    Watch watch;
    std::optional<Seconds> lookBack; ///< Only if given: files and recordings are otherwise read whole.

    OutputFormat format = OutputFormat::Text;
    Masking masking = Masking::Masked;
    bool utc = false;
    Choice choice;
    Language language = Language::English;

    QString output;
    QSize size{1366, 768};
    int scale = 1;
    bool dark = false;

    QString metricsFile;
    QString webhookVariable;
    WebhookFormat webhookFormat = WebhookFormat::Json;
    bool webhookTest = false;
    bool record = true; ///< Whether the window records.
    bool startPageOnError = false;

    SearchSettings alibaba{.kind = SearchKind::Alibaba, .probe = false};
    QString serverPipeline; ///< For an import from SQL: the pipeline file whose server holds the tables.
    QString view;

    std::optional<Seconds> changedSince;
    std::optional<int> sample;
    QString idsFile;
    QString undecidedIdsFile;
    bool fullSpeed = false;

    QString sql; ///< As given: a statement, or @FILE.
    QString scriptFile;

    /// For the commands that take one.
    QString source() const { return sources.value(0); }
    QTimeZone zone() const { return utc ? QTimeZone::utc() : QTimeZone::systemTimeZone(); }
};

/// Throws Error for a mistake in the arguments, the first of which is the program.
Invocation parseInvocation(const QStringList &arguments, Time now);

} // namespace joinwatch
