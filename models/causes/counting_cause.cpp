#include "models/causes/counting_cause.h"

#include "models/core/text.h"

namespace joinwatch {

QString wordingOf(CountingCause code, const QStringList &arguments)
{
    const QString first = arguments.value(0);
    using enum CountingCause;
    switch (code) {
    case KeyNeverQuiet:
        return Text::tr(
            "Primary rows kept joining or leaving a key while it was counted, so its N may be off by a few.");
    case UnseenMoves:
        return Text::tr("N may have been different at the time, because the binlog does not show every move since: "
                        "after a schema change, a cascade, a partial row image or a gap, or where the rows around a "
                        "relinked row could not be looked up.");
    case NotTraced:
        return Text::tr("N is today's, because the binlog was not read up to the present.");
    case TooManyKeys:
        return Text::tr("N is today's, because more keys changed than JoinWatch follows at once.");
    case NoIndex:
        return Text::tr("No index serves a join, so its N comes from a pass over the table or is the mean.");
    case NotCountedYet:
        return Text::tr("Some changes count with the mean N, because their keys have not been counted yet.");
    case ServerBusy:
        return Text::tr("Some changes count with the mean N, because the server is too busy to be asked for more.");
    case LookUpTimedOut:
        return Text::tr("Some changes count with the mean N, because the server did not answer in time. A table may "
                        "be locked.");
    case LookUpFailed:
        return Text::tr("Some changes count with the mean N, because the server answered with error %1.").arg(first);
    case KeysUnknown:
        return Text::tr("Some changes count with the mean N, because their keys are not known.");
    case PathsCounted:
        return Text::tr("N may count a document more than once, because the primary table has no key.");
    case KeyNotLogged:
        return Text::tr("Row events of %1 lack the join key, because of binlog_row_image or a schema change. "
                        "They count with the mean N.")
            .arg(first);
    case FilterNotLogged:
        return Text::tr("Row events of %1 lack a filter column, because of binlog_row_image or a schema "
                        "change. They count as if they passed.")
            .arg(first);
    case ColumnsMoved:
        return Text::tr("Some changes count with the mean N, because their table's columns may have moved since, and "
                        "the binlog does not name them. With binlog_row_metadata = FULL it does.");
    case FilterAltered:
        return Text::tr("A filtered table was altered later, so the filter may have read another column.");
    case SchemaMayDiffer:
        return Text::tr("The filter was applied with today's schema, which may have changed since this binlog was "
                        "written.");
    case HugeTransaction:
        return Text::tr("A transaction changed more than %L1 keys. The rest count with the mean N.")
            .arg(first.toLongLong());
    case Cascade:
        return Text::tr("A change to %1 may have cascaded through a foreign key, and the binlog omits cascaded "
                        "changes.")
            .arg(first);
    case ForeignCharacterSet:
        return Text::tr("A statement names a table in another character set than UTF-8. If "
                        "that is a watched table, what it did there is not counted.");
    case StatementNearby:
        return Text::tr("A statement on another table was logged as text (binlog_format is not ROW). What "
                        "it did to watched tables through a trigger, view or function is not counted.");
    case LoggedAsStatement:
        return Text::tr("Changes to %1 were logged as statements, not as rows, and cannot "
                        "be counted. Set binlog_format = ROW, in every session.")
            .arg(first);
    case RowsNotLogged:
        return Text::tr("%1 changed rows of %2 without logging them.").arg(first, arguments.value(1));
    case SchemaChange:
        return arguments.join(u' ');
    case XaPreparedEarlier:
        return Text::tr("An XA transaction committed whose rows were logged before reading began.");
    case UnloggedWrite:
        return Text::tr("%1 was written to without a trace in the binlog: with sql_log_bin = 0, or by a "
                        "statement that was undone.")
            .arg(first);
    case ClockSetBack:
        return Text::tr("The server's clock was set back. Changes are not counted while it repeats a time that has "
                        "been counted already.");
    }
    return {};
}

} // namespace joinwatch
