#include "models/setup/finding.h"

#include "models/core/text.h"

#include <QStringList>

#include <algorithm>

namespace joinwatch {

Finding::Level worstOf(std::span<const Finding> findings)
{
    return findings.empty() ? Finding::Level::Ok : std::ranges::max_element(findings, {}, &Finding::level)->level;
}

QString nameOf(Finding::Level level)
{
    switch (level) {
    case Finding::Level::Ok:
        return Text::tr("ok");
    case Finding::Level::Note:
        return Text::tr("note");
    case Finding::Level::Warning:
        return Text::tr("warning");
    case Finding::Level::Problem:
        break;
    }
    return Text::tr("problem");
}

QString summaryOf(std::span<const Finding> findings)
{
    switch (worstOf(findings)) {
    case Finding::Level::Ok:
    case Finding::Level::Note:
        return Text::tr("Ready to watch.");
    case Finding::Level::Warning:
        return Text::tr("JoinWatch can watch this pipeline, with the limits that the warnings name.");
    case Finding::Level::Problem:
        break;
    }
    return Text::tr("JoinWatch cannot watch all of this pipeline until the problems are fixed.");
}

QString plainTextWarning()
{
    return Text::tr("The server offers no TLS, which is Alibaba Cloud RDS's default, so no login was sent. Without it, "
                    "anyone on the way can read every changed row. Go on only over a network that you trust, such as a "
                    "VPC or VPN. The pipeline then has tls = \"off\".");
}

QString findingsText(std::span<const Finding> findings)
{
    constexpr int levelWidth = 9;
    const QString indent(levelWidth, u' ');
    QStringList lines;
    for (const Finding &finding : findings) {
        const QString level = nameOf(finding.level);
        // A Chinese character takes two columns of a terminal.
        const auto wide = std::ranges::count(level, QChar::Script_Han, [](QChar each) { return each.script(); });
        lines.append(level.leftJustified(levelWidth - wide) + Text::tr("%1: %2").arg(finding.topic, finding.text));
        if (!finding.advice.isEmpty()) {
            lines.append(indent + finding.advice);
        }
        for (const QString &line : finding.fix.split(u'\n', Qt::SkipEmptyParts)) {
            lines.append(indent + "    " + line);
        }
    }
    return lines.join(u'\n') + "\n\n" + summaryOf(findings) + u'\n';
}

} // namespace joinwatch
