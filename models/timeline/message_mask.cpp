#include "models/timeline/message_mask.h"

namespace joinwatch {
namespace {

using namespace Qt::StringLiterals;

/// The logins and paths that are known by name. Matching these whole leaves the rest of a message readable.
QStringList knownPrivateTextOf(const Observation &observation)
{
    const MysqlSettings &mysql = observation.pipeline.mysql;
    const SearchSettings search = observation.pipeline.search.value_or(SearchSettings());
    QStringList known{mysql.user,   mysql.passwordEnv, mysql.socket,       mysql.optionFile,
                      mysql.tlsCa,  mysql.tlsCert,     mysql.tlsKey,       search.user,
                      search.tlsCa, search.profile,    search.passwordEnv, search.apiKeyEnv};
    if (observation.mysql.server.contains(u'/')) {
        known.append(observation.mysql.server); // A socket, which may come from an option file.
    }
    known.removeAll(QString());
    // The longest first, since one can be the start of another.
    std::ranges::sort(known, std::greater(), &QString::size);
    return known;
}

/// A name can hold spaces, so nothing says where a path ends. This errs on the side of hiding the words after it.
QString pathPattern()
{
    const QString root = uR"((?<![\w*:/.])(?:(?:~|\.\.?|[A-Za-z]:)?/|[A-Za-z]:\\|\\\\))"_s;
    const QString inClause = uR"((?:(?!: |：).))"_s;
    const QString folders = uR"((?:%1*[/\\])?)"_s.arg(inClause);
    const QString nameUpToSuffix = uR"(%1*?\w(?:\.\w+)+)"_s.arg(inClause);
    return uR"(%1%2(?:%3|%4*))"_s.arg(root, folders, nameUpToSuffix, inClause);
}

QRegularExpression privateTextOf(const Observation &observation)
{
    QStringList patterns;
    for (const QString &text : knownPrivateTextOf(observation)) {
        patterns.append(uR"((?<!\w)%1(?!\w))"_s.arg(QRegularExpression::escape(text)));
    }
    patterns += QStringList{
        // MySQL's errors and the advice to GRANT quote accounts, client addresses and values.
        uR"('[^']*'@'[^']*')"_s,
        uR"(`(?:[^`]|``)*`@`[^`]*`)"_s,
        uR"((?<=Host '|User ')[^']+)"_s,
        uR"((?<=User )\S+(?= already has))"_s,
        uR"((?<=value: '|string '|near '|entry ').*(?='))"_s,
        // JoinWatch's own messages put a name that the user chose in these quotes.
        uR"((?<=“)[^”]*)"_s,
        uR"(https?://[\w[]\S*[\w/])"_s,
        pathPattern(),
    };
    return QRegularExpression(patterns.join(u'|'));
}

} // namespace

MessageMask::MessageMask(const Observation &observation)
    : m_privateText(privateTextOf(observation))
{}

QString MessageMask::operator()(QString message) const
{
    return message.replace(m_privateText, u"?"_s);
}

} // namespace joinwatch
