#include "app/counting/join_statistics.h"

namespace joinwatch {

void FullPass::add(Bytes canonical, qint64 rows)
{
    if (keys.size() == maxKeys && !keys.find(canonical)) {
        isComplete = false;
        return;
    }
    const quint32 key = keys.add(canonical);
    counts.resize(keys.size());
    counts[key] += static_cast<qint32>(rows);
}

std::optional<qint32> FullPass::find(Bytes canonical) const
{
    if (const std::optional<quint32> key = keys.find(canonical)) {
        return counts[*key];
    }
    return isComplete ? std::optional(0) : std::nullopt;
}

void KeySizes::note(Bytes canonical, qint64 documents)
{
    if (documents > largeFanout) {
        largeKeys[std::string(canonical)] = documents;
    } else {
        mostOfSmallKeys = std::max(mostOfSmallKeys, documents);
    }
}

qint64 KeySizes::fanoutIfLarge(Bytes canonical) const
{
    const auto found = largeKeys.find(absl::string_view(canonical.data(), canonical.size()));
    return found == largeKeys.end() ? 0 : found->second;
}

qint64 KeySizes::mostOfAnyKey() const
{
    qint64 most = mostOfSmallKeys;
    for (const auto &[key, fanout] : largeKeys) {
        most = std::max(most, fanout);
    }
    return most;
}

} // namespace joinwatch
