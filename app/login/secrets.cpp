#include "app/login/secrets.h"

#include "app/login/keychain.h"

#include <QUrl>

namespace joinwatch {
namespace {

constexpr QLatin1StringView alibabaScheme("alibaba://");

} // namespace

QString accountOf(const Login &login)
{
    return QStringLiteral("mysql://%1@%2").arg(login.user, login.address());
}

QString accountOf(const SearchSettings &search)
{
    if (search.kind == SearchKind::Alibaba) {
        return alibabaScheme + (search.endpoint.isEmpty() ? search.region : search.endpoint);
    }
    QUrl server = QUrl(search.url).adjusted(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery);
    server.setUserName(search.user);
    return server.toString();
}

bool isAlibabaAccount(const QString &account)
{
    return account.startsWith(alibabaScheme);
}

Secrets::Secrets(Prompt prompt, std::chrono::milliseconds keychainPatience)
    : m_prompt(std::move(prompt))
    , m_keychainPatience(keychainPatience)
{}

std::unique_ptr<Secrets> Secrets::fork() const
{
    auto copy = std::make_unique<Secrets>(m_prompt, m_keychainPatience);
    const std::scoped_lock lock(m_mutex);
    copy->m_remembered = m_remembered;
    copy->m_lookups = m_lookups;
    return copy;
}

void Secrets::remember(const QString &account, const QString &secret)
{
    const std::scoped_lock lock(m_mutex);
    m_remembered.insert_or_assign(account, secret);
}

std::optional<QString> Secrets::remembered(const QString &account) const
{
    const std::scoped_lock lock(m_mutex);
    const auto found = m_remembered.find(account);
    return found == m_remembered.end() ? std::nullopt : std::optional(found->second);
}

std::optional<QString> Secrets::find(const QString &account, const std::stop_token &stop)
{
    if (auto typed = remembered(account)) {
        return typed;
    }
    if (auto saved = fromKeychain(account, stop); saved || !m_prompt || stop.stop_requested()) {
        return saved;
    }

    // Several threads log in at once, and only the first of them asks.
    const std::scoped_lock lock(m_promptMutex);
    if (!remembered(account)) {
        if (const std::optional<QString> answer = m_prompt(account)) {
            remember(account, *answer);
        }
    }
    return remembered(account);
}

std::optional<QString> Secrets::fromKeychain(const QString &account, const std::stop_token &stop)
{
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds slice{50};

    std::unique_lock lock(m_mutex);
    if (!m_lookups.contains(account)) {
        m_lookups.emplace(account, Lookup{keychain::read(account), Clock::now() + m_keychainPatience});
    }
    const Lookup lookup = m_lookups.at(account);
    lock.unlock();

    // An answer that comes after the deadline is still picked up by the next attempt to log in.
    while (lookup.answer.wait_for(slice) != std::future_status::ready) {
        if (stop.stop_requested() || Clock::now() >= lookup.deadline) {
            return std::nullopt;
        }
    }
    return lookup.answer.get();
}

} // namespace joinwatch
