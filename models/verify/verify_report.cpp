#include "models/verify/verify_report.h"

#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"
#include "models/verify/loss_patterns.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>
#include <span>

namespace joinwatch {
namespace {

constexpr size_t documentsInReport = 10;
constexpr size_t changesInReport = 5;

QString exactly(qint64 count)
{
    return formatExact(static_cast<double>(count));
}

/// "seller_name 2, price 1", the largest first.
QString countsText(const QMap<QString, qint64> &counts)
{
    QStringList names = counts.keys();
    std::ranges::stable_sort(names, std::greater(), [&counts](const QString &name) { return counts[name]; });
    for (QString &name : names) {
        name += u' ' + exactly(counts[name]);
    }
    return names.join(u", ");
}

QString wordFor(WrongDocument::Kind kind)
{
    using enum WrongDocument::Kind;
    return kind == Missing ? Text::tr("missing") : kind == Extra ? Text::tr("extra") : Text::tr("stale");
}

QString statementOf(LostChange::Kind kind)
{
    using enum LostChange::Kind;
    return QString::fromLatin1(kind == Insert ? "INSERT" : kind == Update ? "UPDATE" : "DELETE");
}

QString changeText(const LostChange &change, const QTimeZone &zone)
{
    return QStringLiteral("%1 %2 %3 (%4:%5)")
        .arg(formatDateTime(change.time, zone), statementOf(change.kind), change.table, change.file,
             QString::number(change.offset));
}

/// Those with the most documents first.
std::vector<std::pair<LostChange, qint64>> largestChanges(const Verification &result)
{
    std::vector<std::pair<LostChange, qint64>> changes(result.lostChanges.begin(), result.lostChanges.end());
    std::ranges::stable_sort(changes, std::greater(), &std::pair<LostChange, qint64>::second);
    changes.resize(std::min(changes.size(), changesInReport));
    return changes;
}

std::span<const WrongDocument> firstOf(std::span<const WrongDocument> documents)
{
    return documents.first(std::min(documents.size(), documentsInReport));
}

QString coverageText(const Verification &result)
{
    const QString checked = exactly(result.checked);
    const QString took = formatDuration(result.took);
    if (result.request.sample) {
        return Text::tr("Checked in %1: %2 of %3 rows, chosen at random.").arg(took, checked, exactly(result.expected));
    }
    if (result.request.changedSince) {
        return Text::tr("Checked in %1: %2 of the %3 documents that changed in the %4 before it began.")
            .arg(took, checked, exactly(result.expected), formatDuration(*result.request.changedSince));
    }
    return result.cutShort.isEmpty()
               ? Text::tr("Checked in %1: %2.").arg(took, checked)
               : Text::tr("Checked in %1: %2 of about %3.").arg(took, checked, exactly(result.expected));
}

QString boundsText(const Verification &result)
{
    const std::optional<ShareBounds> bounds = boundsOf(result);
    if (!bounds) {
        return {};
    }
    const auto all = static_cast<double>(result.expected);
    return Text::tr("With 95% confidence, between %1 and %2 of all documents are missing or stale.")
        .arg(formatExact(std::round(bounds->least * all)), formatExact(std::round(bounds->most * all)));
}

QString clustersText(const Verification &result, const QTimeZone &zone)
{
    const std::optional<QString> join = clusteredJoin(result);
    const std::optional<TimeRange> time = clusteredTime(result);
    return joinSentences(
        {join ? Text::tr("The losses cluster in one table: %1.").arg(*join) : QString(),
         time ? Text::tr("The losses cluster in one stretch of time: %1.").arg(formatRange(*time, zone)) : QString()});
}

QString undecidedText(const Verification &result, const QTimeZone &zone)
{
    if (result.unsettled == 0) {
        return {};
    }
    if (!result.cutShort.isEmpty()) {
        return Text::tr("Different, but not checked again: %1. They may be merely late.")
            .arg(exactly(result.unsettled));
    }
    return joinSentences(
        {Text::tr("Late or lost, undecided: %1. The sync was not seen to pass their changes.")
             .arg(exactly(result.unsettled)),
         result.oldestAwaited ? Text::tr("The oldest is %1.").arg(changeText(*result.oldestAwaited, zone)) : QString(),
         result.logStart
             ? Text::tr("See that the sync runs, and verify again once some later changes have reached search.")
             : QString()});
}

QString followedText(const Verification &result)
{
    const qint64 moving = result.late - result.unsettled;
    return moving > 0
               ? Text::tr("Late, since their rows keep changing: %1. The sync is following them.").arg(exactly(moving))
               : QString();
}

/// Under their heading. `mask` numbers the keys.
QStringList documentLines(const QString &heading, std::span<const WrongDocument> documents, Masking masking,
                          KeyMask &mask)
{
    QStringList lines;
    for (const WrongDocument &document : firstOf(documents)) {
        const QStringList cells{masking == Masking::Masked ? mask(0, document.id) : onOneLine(document.id),
                                wordFor(document.kind), onOneLine(document.fields.join(u", "))};
        lines << "  " + cells.join(u"  ").trimmed();
    }
    return lines.isEmpty() ? lines : QStringList{QString(), heading} + lines;
}

QJsonObject jsonOfCounts(const QMap<QString, qint64> &counts)
{
    QJsonObject json;
    for (const auto &[name, count] : counts.asKeyValueRange()) {
        json[name] = count;
    }
    return json;
}

QJsonObject jsonOfChange(const LostChange &change)
{
    return {{"time", formatIso(change.time)},
            {"table", change.table},
            {"kind", statementOf(change.kind).toLower()},
            {"file", change.file},
            {"offset", static_cast<qint64>(change.offset)}};
}

} // namespace

QString progressText(const VerifyProgress &progress)
{
    if (progress.isYielding) {
        return Text::tr("Paused while MySQL is busy. Compared so far: %1.").arg(exactly(progress.checked));
    }
    switch (progress.stage) {
    case VerifyProgress::Stage::Preparing:
        return Text::tr("Learning the fields, and choosing the documents…");
    case VerifyProgress::Stage::Comparing:
        return Text::tr("Compared %1 of about %2…")
            .arg(exactly(progress.checked), exactly(std::max(progress.expected, progress.checked)));
    case VerifyProgress::Stage::Waiting:
        break;
    }
    return Text::tr("Wrong so far: %1. Waiting to see whether the sync still delivers %2 more…")
        .arg(exactly(progress.wrong), exactly(progress.unsettled));
}

QString headlineOf(const Verification &result)
{
    const QString counts = Text::tr("%1 missing, %2 extra, %3 stale")
                               .arg(exactly(result.missing), exactly(result.extra), exactly(result.stale));
    if (!result.cutShort.isEmpty()) {
        return Text::tr("Cut short, with %1 so far.").arg(counts);
    }
    if (result.wrong() > 0) {
        return result.wrong() == 1 ? Text::tr("1 document is wrong: %1.").arg(counts)
                                   : Text::tr("%1 documents are wrong: %2.").arg(exactly(result.wrong()), counts);
    }
    if (result.unsettled > 0) {
        return result.unsettled == 1 ? Text::tr("Cannot tell: 1 document differs, but may be merely late.")
                                     : Text::tr("Cannot tell: %1 documents differ, but may be merely late.")
                                           .arg(exactly(result.unsettled));
    }
    return result.isComplete() ? Text::tr("No wrong document was found.")
                               : Text::tr("Cannot tell: no wrong document was found, but not all could be judged.");
}

Tone toneOf(const Verification &result)
{
    return result.wrong() > 0 ? Tone::Critical : result.isComplete() ? Tone::Good : Tone::Unknown;
}

QStringList paragraphsOf(const Verification &result, const QTimeZone &zone)
{
    const auto unlessEmpty = [](const QString &sentence, const QString &list) {
        return list.isEmpty() ? QString() : sentence.arg(list);
    };
    QStringList paragraphs{result.cutShort,
                           joinSentences({coverageText(result), boundsText(result)}),
                           joinSentences({unlessEmpty(Text::tr("By table: %1."), countsText(result.joins)),
                                          unlessEmpty(Text::tr("By field: %1."), countsText(result.fields))}),
                           clustersText(result, zone),
                           undecidedText(result, zone),
                           followedText(result)};
    paragraphs << result.doubts << result.notes << unlessEmpty(Text::tr("Compared: %1."), result.compared.join(u", "))
               << unlessEmpty(Text::tr("Compared loosely, since the sync rewrites them: %1."),
                              result.comparedLoosely.join(u", "))
               << unlessEmpty(Text::tr("Not compared: %1."), result.notCompared.join(u", "))
               << unlessEmpty(Text::tr("Columns that no field holds: %1."), result.columnsWithoutField.join(u", "));
    paragraphs.removeAll(QString());
    std::ranges::transform(paragraphs, paragraphs.begin(), onOneLine);
    return paragraphs;
}

DetailLayout wrongDocumentsLayout()
{
    return {.title = Text::tr("Wrong documents"),
            .columns = {{.title = Text::tr("Id")},
                        {.title = Text::tr("Fault"), .weight = 2},
                        {.title = Text::tr("Fields")},
                        {.title = Text::tr("Change that it lacks"),
                         .definition = Text::tr("The last change in the binlog that the document should show."),
                         .weight = 5}},
            .sortColumn = 3,
            .textWhenEmpty = Text::tr("Wrong documents are listed here.")};
}

std::vector<TableRow> wrongDocumentRows(const Verification &result, const QTimeZone &zone)
{
    std::vector<TableRow> rows;
    const auto addRow = [&](const WrongDocument &document, const QString &fault) {
        rows.push_back({.id = QString::number(rows.size()),
                        .cells = {{onOneLine(document.id)},
                                  {fault},
                                  {onOneLine(document.fields.join(u", "))},
                                  {document.lost ? changeText(*document.lost, zone) : QString()}},
                        .ink = {.kind = Ink::Kind::OtherTables}});
    };
    for (const WrongDocument &document : result.listed) {
        addRow(document, wordFor(document.kind));
    }
    for (const WrongDocument &document : result.listedUndecided) {
        addRow(document, Text::tr("undecided (%1)").arg(wordFor(document.kind)));
    }
    return rows;
}

QByteArray verifyText(const Verification &result, const QTimeZone &zone, Masking masking)
{
    QStringList lines = QStringList{headlineOf(result), QString()} + paragraphsOf(result, zone);
    if (!result.lostChanges.empty()) {
        lines << QString()
              << Text::tr("Lost changes: %1. The largest, with their documents (%2):")
                     .arg(exactly(std::ssize(result.lostChanges)), formatZone(result.finished, zone));
        for (const auto &[change, documents] : largestChanges(result)) {
            lines << "  " + onOneLine(changeText(change, zone)) + "  " + exactly(documents);
        }
    }
    KeyMask mask;
    lines << documentLines(Text::tr("The first wrong documents. --ids FILE lists them all."), result.listed, masking,
                           mask)
          << documentLines(Text::tr("The first undecided documents. --undecided-ids FILE lists them all."),
                           result.listedUndecided, masking, mask);
    return lines.join(u'\n').toUtf8() + '\n';
}

QByteArray verifyJson(const Verification &result, Masking masking)
{
    QJsonArray changes;
    for (const auto &[change, count] : largestChanges(result)) {
        QJsonObject json = jsonOfChange(change);
        json["documents"] = count;
        changes.append(json);
    }
    QJsonArray documents;
    KeyMask mask;
    for (const WrongDocument &document : firstOf(result.listed)) {
        documents.append(QJsonObject{{"id", masking == Masking::Masked ? mask(0, document.id) : document.id},
                                     {"kind", nameOf(document.kind)},
                                     {"fields", QJsonArray::fromStringList(document.fields)},
                                     {"lost_change", document.lost ? jsonOfChange(*document.lost) : QJsonValue()}});
    }
    const std::optional<ShareBounds> bounds = boundsOf(result);
    const std::optional<QString> join = clusteredJoin(result);
    const std::optional<TimeRange> time = clusteredTime(result);
    const QJsonObject json{
        {"checked", result.checked},
        {"missing", result.missing},
        {"extra", result.looksForExtra || result.extra > 0 ? result.extra : QJsonValue()},
        {"stale", result.stale},
        {"late", result.late},
        {"undecided", result.unsettled},
        {"oldest_undecided_change", result.oldestAwaited ? jsonOfChange(*result.oldestAwaited) : QJsonValue()},
        {"fields", jsonOfCounts(result.fields)},
        {"joins", jsonOfCounts(result.joins)},
        {"compared", QJsonArray::fromStringList(result.compared)},
        {"compared_loosely", QJsonArray::fromStringList(result.comparedLoosely)},
        {"not_compared", QJsonArray::fromStringList(result.notCompared)},
        {"columns_without_field", QJsonArray::fromStringList(result.columnsWithoutField)},
        {"complete", result.isComplete()},
        {"cut_short", result.cutShort.isEmpty() ? QJsonValue() : result.cutShort},
        {"expected", result.expected},
        {"notes", QJsonArray::fromStringList(result.doubts + result.notes)},
        {"lost_changes", changes},
        {"documents", documents},
        {"cluster", QJsonObject{{"join", join ? *join : QJsonValue()},
                                {"from", time ? formatIso(time->from) : QJsonValue()},
                                {"to", time ? formatIso(time->to) : QJsonValue()}}},
        {"wrong_share", bounds ? QJsonObject{{"at_least", bounds->least}, {"at_most", bounds->most}} : QJsonValue()}};
    return QJsonDocument(json).toJson();
}

} // namespace joinwatch
