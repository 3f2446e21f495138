#include "app/fanout/inexact.h"

#include "models/core/text.h"

namespace joinwatch {

QString explain(Inexact inexact, const QString &lookUpProblem)
{
    switch (inexact) {
    case Inexact::No:
        break;
    case Inexact::Unsettled:
        return Text::tr(
            "Primary rows kept joining or leaving a key while it was counted, so its N may be off by a few.");
    case Inexact::Broken:
        return Text::tr("N is today's, because the binlog does not show how it has moved since the change: after a "
                        "schema change, a partial row image or a change of path in a chain of joins.");
    case Inexact::Unanchored:
        return Text::tr("N is today's, because the binlog was not read up to the present.");
    case Inexact::Overflowed:
        return Text::tr("N is today's, because more keys changed than JoinWatch follows at once.");
    case Inexact::Unindexed:
        return Text::tr("No index serves a join, so its N comes from a pass over the table or is the mean.");
    case Inexact::Unanswered:
        return lookUpProblem.isEmpty()
                   ? Text::tr("Some changes count with the mean N, because the server was busy or out of reach.")
                   : Text::tr("Some changes count with the mean N, because %1.").arg(lookUpProblem);
    case Inexact::Keyless:
        return Text::tr("Some changes count with the mean N, because their keys are not known.");
    }
    return {};
}

} // namespace joinwatch
