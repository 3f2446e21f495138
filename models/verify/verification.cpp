#include "models/verify/verification.h"

namespace joinwatch {
namespace {

/// As MySQL's LOAD DATA reads it back.
QByteArray escapedForTabs(QString text)
{
    return text.replace(u'\\', "\\\\").replace(u'\t', "\\t").replace(u'\n', "\\n").replace(u'\r', "\\r").toUtf8();
}

void enter(WrongDocument document, QByteArray &ids, std::vector<WrongDocument> &listed)
{
    ids += escapedForTabs(document.id) + '\t' + nameOf(document.kind).toLatin1() + '\t'
           + escapedForTabs(document.fields.join(u',')) + '\n';
    if (listed.size() < Verification::mostListed) {
        listed.push_back(std::move(document));
    }
}

} // namespace

QString nameOf(WrongDocument::Kind kind)
{
    using enum WrongDocument::Kind;
    return QString::fromLatin1(kind == Missing ? "missing" : kind == Extra ? "extra" : "stale");
}

void Verification::add(WrongDocument document)
{
    using enum WrongDocument::Kind;
    ++(document.kind == Missing ? missing : document.kind == Extra ? extra : stale);
    for (const QString &field : std::as_const(document.fields)) {
        ++fields[field];
    }
    for (const QString &join : std::as_const(document.joins)) {
        ++joins[join];
    }
    constexpr size_t mostLostChanges = 100'000;
    if (document.lost && (lostChanges.size() < mostLostChanges || lostChanges.contains(*document.lost))) {
        ++lostChanges[*document.lost];
    }
    enter(std::move(document), ids, listed);
}

void Verification::addUndecided(WrongDocument document)
{
    ++late;
    ++unsettled;
    if (document.lost) {
        oldestAwaited = std::min(*document.lost, oldestAwaited.value_or(*document.lost));
    }
    enter(std::move(document), undecidedIds, listedUndecided);
}

Verification::Verdict Verification::verdict() const
{
    if (wrong() > 0 && cutShort.isEmpty()) {
        return Verdict::Differs;
    }
    return isComplete() ? Verdict::Same : Verdict::CannotTell;
}

} // namespace joinwatch
