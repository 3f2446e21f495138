#include "models/causes/search_cause.h"

#include "models/core/text.h"

namespace joinwatch {

QString wordingOf(SearchCause code, const QStringList &arguments)
{
    const QString subject = arguments.value(0);
    switch (code) {
    case SearchCause::Connected:
        return Text::tr("Connected to search.");
    case SearchCause::Back:
        return Text::tr("The search side is back.");
    case SearchCause::AliasMoved:
        return Text::tr("%1 moved from %2 to %3.").arg(subject, arguments.value(1), arguments.value(2));
    case SearchCause::IndexRecreated:
        return Text::tr("The index behind %1 was created again, restored or recovered.").arg(subject);
    case SearchCause::VersionSwitched:
        return Text::tr("%1 switched from version %2 to %3.").arg(subject, arguments.value(1), arguments.value(2));
    case SearchCause::Frozen:
        return Text::tr("The application %1 is frozen.").arg(subject);
    case SearchCause::Locked:
        return Text::tr("The application %1 is locked (%2).").arg(subject, arguments.value(1));
    case SearchCause::OverQuota:
        return Text::tr("The application %1 is over its storage quota.").arg(subject);
    case SearchCause::AcceptsWrites:
        return Text::tr("The application %1 accepts writes.").arg(subject);
    case SearchCause::PartLeftOut:
        return Text::tr("The pipeline leaves out part of the application %1: %2. Those changes are not counted here, "
                        "but they count against the limits.")
            .arg(subject, arguments.value(1));
    case SearchCause::ProbeOff:
        return Text::tr("The freshness probe is off. Set probe = true under [search] to turn it on.");
    case SearchCause::RangeInThePast:
        return Text::tr("The changes read end in the past, and the index can only be searched as it is now.");
    case SearchCause::NoBinlog:
        return Text::tr("Freshness is measured on changes from the binlog, which is not being read.");
    case SearchCause::MysqlNotRead:
        return Text::tr("Freshness cannot be measured while MySQL's changes cannot be read.");
    case SearchCause::MysqlBusy:
        return Text::tr("Freshness is not measured while MySQL is busy.");
    case SearchCause::NoDocumentYet:
        return Text::tr("No document has been found yet to learn the fields from.");
    case SearchCause::RefreshOff:
        return Text::tr("Refresh is turned off for the index %1, so searches do not see what is written.").arg(subject);
    case SearchCause::DocumentsNameNoRow:
        return Text::tr("Neither the id nor a field of the documents holds the key of a row of %1.").arg(subject);
    case SearchCause::KeyNotIndexed:
        return Text::tr("No MySQL index serves the key of %1, so its rows cannot be read to compare them.")
            .arg(subject);
    case SearchCause::JoinNotIndexed:
        return Text::tr("No MySQL index serves the join to %1, so the documents of a changed row cannot be found.")
            .arg(subject);
    case SearchCause::ManyRowsPerKey:
        return Text::tr("Several rows of %1 have the same key, so they cannot be compared with a document.")
            .arg(subject);
    case SearchCause::NoFieldFits:
        return Text::tr("No field of the documents holds a column of %1.").arg(subject);
    case SearchCause::NotLookedYet:
        return Text::tr("Search has not been compared with MySQL yet.");
    }
    return {};
}

} // namespace joinwatch
