#pragma once

#include <QString>

#include <span>
#include <vector>

namespace joinwatch {

/// The result of one of doctor's checks.
struct Finding
{
    enum class Level {
        Ok,
        Note,    ///< Something optional is missing.
        Warning, ///< JoinWatch runs, but some figures will be estimated or incomplete.
        Problem, ///< JoinWatch cannot watch this until it is fixed.
    };

    Level level = Level::Ok;
    QString topic; ///< "Grants"
    QString text;
    QString advice; ///< What to do, and where. Leads up to `fix`.
    QString fix;    ///< Statements or settings, ready to paste.
};

using Findings = std::vector<Finding>;

Finding::Level worstOf(std::span<const Finding> findings);
QString nameOf(Finding::Level level);

/// One sentence that says whether the pipeline can be watched.
QString summaryOf(std::span<const Finding> findings);

/// What a user must know before agreeing to connect to a server that offers no TLS.
QString plainTextWarning();

/// What `joinwatch doctor` prints.
QString findingsText(std::span<const Finding> findings);

} // namespace joinwatch
