#pragma once

#include "models/core/masking.h"

#include <optional>

namespace joinwatch {

/// The client behind a transaction. User data: masked in exports.
struct Author
{
    QString user;
    QString host;    ///< The client's, without its port.
    QString program; ///< As the client names itself. Often unknown.

    /// "batch@10.0.0.7"
    QString account() const;
    bool operator==(const Author &) const = default;
};

/// "batch@10.0.0.7 (reprice.py)". Empty for an unknown author.
QString describe(const std::optional<Author> &author);

/// Numbers the users, hosts and programs in the order first seen: "user#1@host#2". Shown, it changes nothing.
class AuthorMask
{
public:
    explicit AuthorMask(Masking masking = Masking::Masked)
        : m_masking(masking)
    {}

    std::optional<Author> operator()(const std::optional<Author> &author);

private:
    Masking m_masking;
    KeyMask m_users;
    KeyMask m_hosts;
    KeyMask m_programs;
};

} // namespace joinwatch
