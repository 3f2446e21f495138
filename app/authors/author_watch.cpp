#include "app/authors/author_watch.h"

#include "app/mysql/server.h"
#include "app/worker_failure.h"
#include "models/timeline/attribution.h"

#include <map>

namespace joinwatch {
namespace {

constexpr Seconds lookInterval{2};
/// A commit is asked about at once, since its connection may be about to close, but not more often than this.
constexpr Seconds answerInterval{1};
/// InnoDB repeats its last list of transactions until nobody has asked for a tenth of a second.
constexpr Milliseconds leastInterval{200};
/// A server that is slow to answer is left alone for this many times as long.
constexpr int restPerLook = 10;
constexpr Seconds longestRest{30};
constexpr Seconds longestWaitAtEnd{2};
constexpr std::size_t mostQuestions = 1000;
constexpr std::size_t mostOpenOnesShown = 20;

} // namespace

AuthorWatch::AuthorWatch(Server &server)
    : m_server(server)
    , m_reader(server)
    , m_thread([this] { run(); })
{}

AuthorWatch::Publisher AuthorWatch::following(Publisher publish)
{
    auto follower = std::make_shared<Follower>(Follower{std::move(publish)});
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_followers, std::mem_fn(&std::weak_ptr<Follower>::expired));
    m_followers.push_back(follower);
    return [this, follower](Update update) {
        std::vector<Transaction> large;
        std::ranges::copy_if(update.transactions, std::back_inserter(large),
                             [](const Transaction &one) { return documentsOf(one) >= fewestDocumentsOfNote; });
        const auto state = update.mysql ? std::optional(update.mysql->state) : std::nullopt;
        follower->publish(std::move(update)); // First, so that it cannot follow its own second report.
        if (state || !large.empty()) {
            note(follower, large, state);
        }
    };
}

void AuthorWatch::note(const std::shared_ptr<Follower> &follower, const std::vector<Transaction> &transactions,
                       std::optional<ConnectionState> state)
{
    const std::scoped_lock lock(m_mutex);
    follower->isLive = state ? state == ConnectionState::Live : follower->isLive;
    for (const Transaction &transaction : transactions) {
        m_questions.push_back({follower, transaction});
    }
    if (m_questions.size() > mostQuestions) {
        std::ranges::sort(m_questions, std::greater(),
                          [](const Question &one) { return documentsOf(one.transaction); });
        m_questions.resize(mostQuestions / 2);
    }
    m_changed.notify_all();
}

void AuthorWatch::finish()
{
    std::unique_lock lock(m_mutex);
    m_isFinished = true;
    m_changed.notify_all();
    m_changed.wait_for(lock, m_server.stopToken(), longestWaitAtEnd,
                       [this] { return !m_isLooking && (m_questions.empty() || !isWatching()); });
}

/// While the server is lost, the live watch alone tries it, at its own pace.
bool AuthorWatch::isWatching() const
{
    return std::ranges::any_of(m_followers, [](const std::weak_ptr<Follower> &each) {
        const std::shared_ptr<Follower> follower = each.lock();
        return follower && follower->isLive;
    });
}

/// Unset when stopping.
std::optional<std::vector<AuthorWatch::Question>> AuthorWatch::awaitTurn()
{
    std::unique_lock lock(m_mutex);
    m_isLooking = false;
    m_changed.notify_all();
    const auto due = [this] {
        const Clock::time_point never = Clock::time_point::max();
        if (m_isFinished) {
            return m_questions.empty() || !isWatching() ? never : Clock::time_point();
        }
        return !isWatching() ? never : m_questions.empty() ? m_nextLook : m_nextAnswer;
    };
    while (!m_server.isStopping()) {
        const Clock::time_point awaited = due();
        if (awaited <= Clock::now()) {
            m_isLooking = true;
            return std::exchange(m_questions, {});
        }
        m_changed.wait_until(lock, m_server.stopToken(), std::min(awaited, Clock::now() + longestRest),
                             [&] { return due() != awaited; });
    }
    return std::nullopt;
}

void AuthorWatch::run()
{
    interruptMysqlOn(m_server.stopToken());
    Clock::duration restAfterFailure = answerInterval;
    while (std::optional<std::vector<Question>> questions = awaitTurn()) {
        std::vector<OpenTransaction> open;
        Clock::duration rest{};
        // Nothing depends on a name, and the live watch reports a server that is down. So a failure is not news.
        const bool hasLooked = attempt([&] {
            m_server.background().use([&](Connection &connection) {
                const Clock::time_point began = Clock::now();
                open = look(connection, *questions);
                rest = (Clock::now() - began) * restPerLook;
            });
        });
        // An idle connection may have been closed, so the first failure is worth another try.
        if (!hasLooked && restAfterFailure == answerInterval) {
            const std::scoped_lock lock(m_mutex);
            m_questions.insert(m_questions.end(), questions->begin(), questions->end());
        }
        restAfterFailure = hasLooked ? answerInterval : std::min<Clock::duration>(2 * restAfterFailure, longestRest);
        rest = hasLooked ? std::min<Clock::duration>(rest, longestRest) : restAfterFailure;
        const Clock::time_point now = Clock::now();
        m_nextLook = now + std::max<Clock::duration>(rest, lookInterval);
        const bool isSpared = !questions->empty() || m_server.isBusy();
        m_nextAnswer = now + std::max<Clock::duration>(rest, isSpared ? answerInterval : leastInterval);

        publishOpen(open);
        if (hasLooked) {
            publishAuthors(std::move(*questions));
        }
    }
}

/// Returns the large open transactions.
std::vector<OpenTransaction> AuthorWatch::look(Connection &connection, const std::vector<Question> &questions)
{
    if (!m_reader.isOfUse(connection) || (questions.empty() && (m_server.isBusy() || !m_reader.seesOpenOnes()))) {
        return {};
    }
    const Look look = m_reader.takeLook(connection);
    m_sightings.add(look);

    WantedClients wanted;
    std::vector<OpenTransaction> open = look.open.value_or(std::vector<OpenTransaction>());
    for (const OpenTransaction &transaction : open) {
        if (m_sightings.wantsClientOf(transaction)) {
            wanted.threads.insert(transaction.thread);
        }
    }
    for (const auto &[follower, transaction] : questions) {
        if (m_sightings.mayKnow(transaction) && transaction.thread) {
            wanted.threads.insert(*transaction.thread);
        } else if (m_sightings.mayKnow(transaction) && transaction.origin.firstQuery != 0) {
            wanted.queries.insert(transaction.origin.firstQuery);
        }
    }
    m_sightings.add(m_reader.readClients(connection, wanted));

    std::erase_if(open, [](const OpenTransaction &one) { return one.rowsModified < largeOpenTransactionRows; });
    open.resize(std::min(open.size(), mostOpenOnesShown));
    for (OpenTransaction &transaction : open) {
        transaction.author = m_sightings.authorOf(transaction);
    }
    return open;
}

/// What could not be read shows as none, since what was open before may have committed.
void AuthorWatch::publishOpen(const std::vector<OpenTransaction> &open)
{
    if (std::exchange(m_showedOpenOnes, !open.empty()) == false && open.empty()) {
        return;
    }
    std::unique_lock lock(m_mutex);
    const std::vector<std::weak_ptr<Follower>> followers = m_followers;
    lock.unlock();
    for (const std::weak_ptr<Follower> &each : followers) {
        if (const std::shared_ptr<Follower> follower = each.lock()) {
            follower->publish({.openTransactions = open});
        }
    }
}

void AuthorWatch::publishAuthors(std::vector<Question> questions)
{
    std::map<std::shared_ptr<Follower>, Update> updates;
    for (auto &[follower, transaction] : questions) {
        transaction.author = m_sightings.authorOf(transaction);
        if (std::shared_ptr<Follower> kept = follower.lock(); kept && transaction.author) {
            updates[kept].transactions.push_back(std::move(transaction));
        }
    }
    for (auto &[follower, update] : updates) {
        follower->publish(std::move(update));
    }
}

} // namespace joinwatch
