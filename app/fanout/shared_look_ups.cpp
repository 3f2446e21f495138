#include "app/fanout/shared_look_ups.h"

#include "app/fanout/join_signature.h"
#include "app/fanout/key_queries.h"
#include "app/fanout/server_look_ups.h"
#include "app/worker_failure.h"

#include <future>

namespace joinwatch {
namespace {

class SharedLookUps : public LookUps
{
public:
    SharedLookUps(WatchedPipeline &watched, Session &session, AnswerBoard &board, bool isLive)
        : m_watched(watched)
        , m_session(session)
        , m_board(board)
        , m_bookmark(board.end())
        , m_server(watched, isLive)
    {
        ++m_board.pipelines;
    }
    ~SharedLookUps() override { --m_board.pipelines; }
    Q_DISABLE_COPY_MOVE(SharedLookUps)

    PreciseTime now() const override { return m_watched.now(); }
    SteadyClock::time_point steadyNow() const override { return SteadyClock::now(); }
    std::shared_ptr<const JoinPlan> plan() const override { return m_watched.plan(); }
    std::shared_ptr<const JoinStatistics> statistics(int role) const override
    {
        return m_watched.statistics().of(plan(), role);
    }
    std::shared_ptr<const CascadeSizes> cascadeSizes() const override { return m_watched.statistics().ofCascades(); }

    std::vector<std::string> canonicalForms(const JoinPlan &plan, int role, std::span<const Bytes> spellings) override;
    bool mayCount(bool isUrgent) const override;
    CountedKeys count(const std::shared_ptr<const JoinPlan> &plan, std::span<const WantedKey> keys,
                      std::span<const WantedRows> rows, LogPosition read) override;
    Cause problem() const override { return m_aside ? m_aside->problemBefore : m_server.problem(); }

private:
    /// A round on a thread of its own, which has the use of m_server until it is collected.
    struct Aside
    {
        std::deque<std::string> texts; ///< The counter's own may move meanwhile.
        std::vector<WantedKey> keys;
        std::vector<WantedRows> rows;
        std::vector<QByteArray> signaturesByRole;
        std::vector<QByteArray> signaturesOfRows;
        Cause problemBefore;
        std::future<CountedKeys> counted;

        bool isDone() const { return counted.wait_for(Seconds(0)) == std::future_status::ready; }
    };

    bool mayAskServer() const { return !m_aside && m_server.mayCount(m_isUrgent); }
    Question questionOf(const std::shared_ptr<const JoinPlan> &plan, std::span<const WantedKey> keys,
                        std::span<const WantedRows> rows);
    void askAside(const Question &question, LogPosition read);
    void collectAside();

    WatchedPipeline &m_watched;
    Session &m_session;
    AnswerBoard &m_board;
    AnswerBoard::Bookmark m_bookmark;
    mutable bool m_isUrgent = false; ///< As the counter last said.

    std::shared_ptr<const JoinPlan> m_signedPlan;
    std::vector<QByteArray> m_fanoutSignatures; ///< By role.
    std::vector<QByteArray> m_rowSignatures;

    ServerLookUps m_server;
    std::unique_ptr<Aside> m_aside;
};

std::vector<std::string> SharedLookUps::canonicalForms(const JoinPlan &plan, int role, std::span<const Bytes> spellings)
{
    std::vector<std::string> forms;
    attemptOn(m_session,
              [&](Connection &connection) { forms = KeyQueries(plan, role).canonicalForms(connection, spellings); });
    return forms;
}

bool SharedLookUps::mayCount(bool isUrgent) const
{
    m_isUrgent = isUrgent;
    return m_board.hasNewsFor(m_bookmark) || (m_aside && m_aside->isDone()) || mayAskServer();
}

CountedKeys SharedLookUps::count(const std::shared_ptr<const JoinPlan> &plan, std::span<const WantedKey> keys,
                                 std::span<const WantedRows> rows, LogPosition read)
{
    if (m_board.pipelines == 1 && !m_aside && !m_board.hasNewsFor(m_bookmark)) {
        return m_server.count(m_session, plan, keys, rows, read);
    }
    collectAside();
    const Question question = questionOf(plan, keys, rows);
    if (CountedKeys taken = m_board.take(question, read, m_bookmark); !taken.isEmpty() || !mayAskServer()) {
        return taken;
    }
    const TableSchema &primary = plan->roles.front().tables.front();
    const QByteArray table = (primary.database + u'.' + primary.name).toUtf8();
    if (m_server.isSlow() || m_board.isSlow(table)) {
        askAside(question, read);
        return {};
    }
    CountedKeys counted = m_server.count(m_session, plan, keys, rows, read);
    m_board.post(question, counted, m_bookmark);
    if (m_server.isSlow()) {
        m_board.noteSlow(table);
    }
    return counted;
}

Question SharedLookUps::questionOf(const std::shared_ptr<const JoinPlan> &plan, std::span<const WantedKey> keys,
                                   std::span<const WantedRows> rows)
{
    if (std::exchange(m_signedPlan, plan) != plan) {
        m_fanoutSignatures.clear();
        m_rowSignatures.clear();
        for (int role = 0; role < std::ssize(plan->roles); ++role) {
            m_fanoutSignatures.push_back(role == 0 ? QByteArray() : signatureOfFanout(*plan, role));
            m_rowSignatures.push_back(signatureOfRows(*plan, role));
        }
    }
    Question question{keys, m_fanoutSignatures, rows};
    for (const WantedRows &wanted : rows) {
        QByteArray &signature = question.signaturesOfRows.emplace_back(m_rowSignatures[wanted.role]);
        for (const int join : wanted.joins) {
            signature += m_fanoutSignatures[join] + m_rowSignatures[join] + (join == wanted.soughtJoin ? '?' : '.');
        }
    }
    return question;
}

void SharedLookUps::askAside(const Question &question, LogPosition read)
{
    m_aside = std::make_unique<Aside>(Aside{.keys = {question.keys.begin(), question.keys.end()},
                                            .rows = {question.rows.begin(), question.rows.end()},
                                            .signaturesByRole = m_fanoutSignatures,
                                            .signaturesOfRows = question.signaturesOfRows,
                                            .problemBefore = m_server.problem()});
    const auto keep = [this](Bytes &text) {
        text = m_aside->texts.emplace_back(text);
    };
    for (WantedKey &key : m_aside->keys) {
        keep(key.spelling);
        keep(key.canonical);
    }
    for (WantedRows &rows : m_aside->rows) {
        std::ranges::for_each(rows.spellings, keep);
    }
    m_aside->counted = std::async(std::launch::async, [this, &aside = *m_aside, plan = m_signedPlan, read] {
        Server &server = m_watched.server();
        interruptMysqlOn(server.stopToken());
        CountedKeys counted;
        // If it is the server that is lost, the stream says so.
        attempt([&] { counted = m_server.count(server.aside(), plan, aside.keys, aside.rows, read); });
        return counted;
    });
}

/// The counter has moved on since it asked, so it takes its own answers from the board as it would another's.
void SharedLookUps::collectAside()
{
    if (m_aside && m_aside->isDone()) {
        const std::unique_ptr<Aside> aside = std::move(m_aside);
        AnswerBoard::Bookmark nobody;
        m_board.post({aside->keys, aside->signaturesByRole, aside->rows, aside->signaturesOfRows}, aside->counted.get(),
                     nobody);
    }
}

} // namespace

std::unique_ptr<FanoutCounter> makeCounter(WatchedPipeline &watched, Session &session, AnswerBoard &board,
                                           const CountedSpan &span)
{
    const ServerSettings settings = watched.settings();
    return std::make_unique<FanoutCounter>(
        std::make_unique<SharedLookUps>(watched, session, board, span.isLive),
        CountingSettings{settings.identity, visibilityMargin(settings), watched.plan()->hasSnapshots}, span);
}

} // namespace joinwatch
