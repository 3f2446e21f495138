#pragma once

#include "models/causes/cause.h"

namespace joinwatch {

/// Why a count is not exact. Recordings store these by number, so new ones go last.
enum class CountingCause : quint16 {
    KeyNeverQuiet,
    UnseenMoves,
    NotTraced,
    TooManyKeys,
    NoIndex,
    NotCountedYet,
    ServerBusy,
    LookUpTimedOut,
    LookUpFailed, ///< The error's number.
    KeysUnknown,
    PathsCounted,
    KeyNotLogged,    ///< The table.
    FilterNotLogged, ///< The table.
    ColumnsMoved,
    FilterAltered,
    SchemaMayDiffer,
    HugeTransaction, ///< How many keys are followed.
    Cascade,         ///< The table that it starts from.
    ForeignCharacterSet,
    StatementNearby,
    LoggedAsStatement, ///< The tables.
    RowsNotLogged,     ///< The statement's verb, and the tables.
    SchemaChange,      ///< Likewise.
    XaPreparedEarlier,
    UnloggedWrite, ///< The table.
    ClockSetBack,
};

/// Empty for a code that this version does not know.
QString wordingOf(CountingCause code, const QStringList &arguments);

} // namespace joinwatch
