#pragma once

#include "app/commands/record/condition_log.h"
#include "app/commands/record/live_status.h"
#include "app/commands/record/status_outputs.h"
#include "app/monitor/recorded_watch.h"

namespace joinwatch {

/// One of the pipelines of `record`: its watch, its file, and what is logged of it.
class RecordedPipeline
{
public:
    /// `prefix` begins each line of its log. Throws Error when the file is refused.
    RecordedPipeline(std::unique_ptr<RecordedWatch> watch, const Pipeline &pipeline, const QString &path,
                     const QString &prefix);

    Source &source() { return *m_watch; }
    void judge(StatusOutputs &outputs, Masking masking);
    /// Closes the file, and logs any loss. Gives whether the server was reached, and all is stored.
    bool stop();

private:
    void follow(const Update &update);

    const QString m_prefix;
    LiveStatus m_status;
    std::optional<std::pair<Status, Diagnosis>> m_logged;
    AlertGate m_gate;
    ConditionLog m_mysql;
    ConditionLog m_search;
    ConditionLog m_storage;
    bool m_hasCounted = false;
    const std::unique_ptr<RecordedWatch> m_watch;
};

} // namespace joinwatch
