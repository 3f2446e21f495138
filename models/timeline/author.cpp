#include "models/timeline/author.h"

#include "models/core/format.h"

namespace joinwatch {

QString Author::account() const
{
    return user + u'@' + host;
}

QString describe(const std::optional<Author> &author)
{
    if (!author) {
        return {};
    }
    return onOneLine(author->program.isEmpty() ? author->account()
                                               : QStringLiteral("%1 (%2)").arg(author->account(), author->program));
}

std::optional<Author> AuthorMask::operator()(const std::optional<Author> &author)
{
    if (!author || m_masking == Masking::Shown) {
        return author;
    }
    return Author{.user = "user" + m_users(0, author->user),
                  .host = "host" + m_hosts(0, author->host),
                  .program = author->program.isEmpty() ? QString() : "program" + m_programs(0, author->program)};
}

} // namespace joinwatch
