#pragma once

#include "app/authors/client_reader.h"
#include "app/authors/sightings.h"
#include "models/timeline/update.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace joinwatch {

/// Reports one server's large open transactions, and finds out who made the large ones that commit. It asks on the
/// background connection from a thread of its own, so no figure waits for it.
class AuthorWatch
{
public:
    using Publisher = std::function<void(Update)>;

    explicit AuthorWatch(Server &server);
    Q_DISABLE_COPY_MOVE(AuthorWatch)

    /// A publisher that passes everything on at once. For as long as it is kept, `publish` is also given the open
    /// transactions, and each large transaction a second time once its author is found.
    Publisher following(Publisher publish);
    /// Ends the regular looks, and waits briefly for the authors that are still being looked for.
    void finish();

private:
    using Clock = std::chrono::steady_clock;

    struct Follower
    {
        Publisher publish;
        bool isLive = false;
    };

    struct Question
    {
        std::weak_ptr<Follower> follower;
        Transaction transaction;
    };

    void note(const std::shared_ptr<Follower> &follower, const std::vector<Transaction> &transactions,
              std::optional<ConnectionState> state);
    void run();
    std::optional<std::vector<Question>> awaitTurn();
    bool isWatching() const;
    std::vector<OpenTransaction> look(Connection &connection, const std::vector<Question> &questions);
    void publishOpen(const std::vector<OpenTransaction> &open);
    void publishAuthors(std::vector<Question> questions);

    Server &m_server;
    // For its thread alone.
    ClientReader m_reader;
    Sightings m_sightings;
    std::optional<bool> m_showedOpenOnes;
    Clock::time_point m_nextLook;
    Clock::time_point m_nextAnswer;

    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::vector<std::weak_ptr<Follower>> m_followers;
    std::vector<Question> m_questions;
    bool m_isLooking = false;
    bool m_isFinished = false;

    std::jthread m_thread;
};

} // namespace joinwatch
