#pragma once

#include "models/plan/change_plan.h"
#include "models/views/plot.h"

namespace joinwatch {

struct Scene;

/// A plan in words. It holds no SQL, and key values only if they are asked for.
struct PlanWording
{
    Tone tone = Tone::Unknown;
    QString headline;
    QStringList details; ///< A paragraph each.
};

PlanWording wordingOf(const ChangePlan &plan, Masking masking);
/// One of the heaviest keys: its value, or "#1" for the first.
QString shownKey(const Price &price, size_t index, Masking masking);

// Both give UTF-8 that ends in a newline.
QByteArray planText(const ChangePlan &plan, Masking masking);
QByteArray planJson(const ChangePlan &plan, Masking masking);

/// The recent past, and the future until the statement is worked off.
TimeRange rangeToPlot(const ChangePlan &plan);
/// The backlog chart of a scene of that range, continued by the prediction.
Plot plotOf(const ChangePlan &plan, const Scene &scene, int mostBuckets);

} // namespace joinwatch
