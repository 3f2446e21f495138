#pragma once

#include "models/views/tone.h"

#include <QString>

#include <optional>
#include <vector>

namespace joinwatch {

struct Scene;

/// A role on the join map, with the edge from its parent.
struct JoinNode
{
    QString name;
    QString rate;
    Ink ink;
    int parent = -1;
    QString ratio; ///< Documents to rows: "8 : 1", or "1 : 3" for a child table.
    bool isRatioRisk = false;
    QString largestKey; ///< "max 4,000", if only single keys are above the limit.
    /// By the verdict. Only then is a figure above the limit marked, since that is true of the schema for ever.
    bool isBlamed = false;
    bool isFromMany = false; ///< Which ends of the edge fork.
    bool isToMany = false;
    double shareOfTriggered = 0;
    QString explanation;

    bool operator==(const JoinNode &) const = default;
};

struct Histogram
{
    struct Bar
    {
        QString label;
        qint64 keys = 0;

        bool operator==(const Bar &) const = default;
    };

    QString title;
    QString summary;
    QString textWhenEmpty;
    Ink ink;
    std::vector<Bar> bars;
    QString limitLabel;
    double limitPosition = 0; ///< In bars from the left.

    bool operator==(const Histogram &) const = default;
};

/// By role.
std::vector<JoinNode> joinNodesOf(const Scene &scene);
/// The join that the verdict blames, or else the one that causes most documents. 0 when there is no join.
int roleOfInterest(const Scene &scene);
Histogram histogramOf(const Scene &scene, int role);

} // namespace joinwatch
