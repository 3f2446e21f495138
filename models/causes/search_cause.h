#pragma once

#include "models/causes/cause.h"

namespace joinwatch {

/// What happened to search, or why it could not be compared. Recordings store these by number, so new ones go last.
enum class SearchCause : quint16 {
    Connected,
    Back,
    AliasMoved,      ///< The alias, its old indices, its new ones.
    IndexRecreated,  ///< The index.
    VersionSwitched, ///< The application, its old version, its new one.
    Frozen,          ///< The application, as for the next four.
    Locked,          ///< Also the lock's mode.
    OverQuota,
    AcceptsWrites,
    PartLeftOut, ///< Also the tables.

    // Why a join is not measured.
    ProbeOff,
    RangeInThePast,
    NoBinlog,
    MysqlNotRead,
    MysqlBusy,
    NoDocumentYet,
    RefreshOff,         ///< The index.
    DocumentsNameNoRow, ///< The table, as for all that follow.
    KeyNotIndexed,
    JoinNotIndexed,
    ManyRowsPerKey,
    NoFieldFits = ManyRowsPerKey + 2, ///< The number between is reserved, since recordings may hold it.
    NotLookedYet,                     ///< No argument.
};

/// Empty for a code that this version does not know.
QString wordingOf(SearchCause code, const QStringList &arguments);

} // namespace joinwatch
