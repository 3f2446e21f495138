#pragma once

#include "app/source.h"

#include <memory>

namespace joinwatch {

class MysqlSource;
class SearchSource;
class Seat;
class Secrets;

/// Both sides of one pipeline as one Source, on one clock. It finishes once MySQL's side has, and the search side has
/// had its last round.
class Monitor : public Source
{
    Q_OBJECT

public:
    /// `secrets` must outlive it.
    Monitor(const Pipeline &pipeline, const Watch &watch, Secrets &secrets, std::unique_ptr<Seat> seat);
    /// With the server to itself.
    Monitor(const Pipeline &pipeline, const Watch &watch, Secrets &secrets);
    ~Monitor() override;

    void start() override;
    void finish() override;

    /// Reads the history between `from` and the earliest change read so far.
    void lookFurtherBack(Time from);
    void cancelLookBack();
    /// A password has been typed, so a refused login is tried again without the usual wait.
    void retryLogins();

private:
    void forwardFromMysql(const Update &update);

    qint64 m_byteBudget;
    std::unique_ptr<MysqlSource> m_mysql;
    std::unique_ptr<SearchSource> m_search;
};

} // namespace joinwatch
