#include "app/recording/incident_mask.h"

namespace joinwatch {
namespace {

using namespace Qt::StringLiterals;

/// The logins and paths that are known by name. Matching these whole leaves the rest of a message readable.
QStringList knownPrivateTextOf(const Observation &observation)
{
    const MysqlSettings &mysql = observation.pipeline.mysql;
    const SearchSettings search = observation.pipeline.search.value_or(SearchSettings());
    QStringList known{mysql.user,   mysql.passwordEnv, mysql.socket, mysql.optionFile, mysql.tlsCa,       mysql.tlsCert,
                      mysql.tlsKey, search.user,       search.tlsCa, search.profile,   search.passwordEnv};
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

IncidentMask::IncidentMask(const Observation &observation)
    : m_privateText(privateTextOf(observation))
{}

void IncidentMask::apply(Update &update)
{
    maskUserData(update);
    maskMessages(update);
}

void IncidentMask::maskUserData(Update &update)
{
    for (KeyLoad &load : update.keys) {
        load.key = m_keys(load.table, load.key);
    }
    for (Transaction &transaction : update.transactions) {
        transaction.statement = maskSql(transaction.statement);
    }
    if (update.openTransactions) {
        for (OpenTransaction &transaction : *update.openTransactions) {
            transaction.statement = maskSql(transaction.statement);
        }
    }
}

void IncidentMask::maskMessages(Update &update) const
{
    const auto mask = [this](QString &message) {
        message.replace(m_privateText, u"?"_s);
    };
    for (Event &event : update.events) {
        mask(event.text);
    }
    for (Coverage &coverage : update.coverage) {
        mask(coverage.cause);
    }
    if (update.mysql) {
        mask(update.mysql->server);
        mask(update.mysql->problem);
        std::ranges::for_each(update.mysql->advice, mask);
    }
    if (update.search) {
        mask(update.search->problem);
        mask(update.search->primaryNotMeasured);
        mask(update.search->secondaryNotMeasured);
    }
    if (update.lookBack) {
        mask(update.lookBack->note);
    }
}

} // namespace joinwatch
