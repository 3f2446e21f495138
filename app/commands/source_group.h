#pragma once

#include "app/source.h"

#include <algorithm>
#include <vector>

namespace joinwatch {

/// Starts and finishes several sources together. It has finished when all have, and passes on none of their reports.
class SourceGroup : public Source
{
public:
    /// The source must outlive its use.
    void add(Source &source)
    {
        m_sources.push_back(&source);
        connect(&source, &Source::finished, this, [this] {
            if (++m_finished == m_sources.size()) {
                emit finished();
            }
        });
    }

    void start() override { std::ranges::for_each(m_sources, &Source::start); }
    void finish() override { std::ranges::for_each(m_sources, &Source::finish); }

private:
    std::vector<Source *> m_sources;
    size_t m_finished = 0;
};

} // namespace joinwatch
