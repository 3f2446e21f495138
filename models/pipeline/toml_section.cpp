#include "models/pipeline/toml_section.h"

#include "models/core/error.h"
#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"
#include "models/pipeline/filter.h"
#include "models/pipeline/suggestion.h"

#include <QDir>
#include <QRegularExpression>

#include <cmath>

namespace joinwatch {
namespace {

Error errorAt(const PipelineOrigin &origin, qsizetype line, const QString &key, const QString &cause)
{
    QStringList parts{QStringLiteral("%1:%2").arg(origin.fileName, QString::number(std::max<qsizetype>(line, 1))), key,
                      cause};
    parts.removeAll(QString());
    return Error(parts.join(u": "));
}

bool namesASecret(const QString &key)
{
    static const QRegularExpression secret(QStringLiteral("(pass(word|wd)?|pwd|secret|token|(api|access)_?key(_id)?)$"),
                                           QRegularExpression::CaseInsensitiveOption);
    return key.contains(secret);
}

QString secretRefusal()
{
    return Text::tr("A pipeline never holds a secret. Remove this line, and name an environment variable with "
                    "password_env or use an option file, a profile or the keychain.");
}

/// toml++ quotes the text that it could not read, which may be a pasted password.
QString withoutQuotedText(const toml::parse_error &error)
{
    static const QRegularExpression quotation(QStringLiteral(R"(,? saw .*|(?<!expected) '.*')"),
                                              QRegularExpression::DotMatchesEverythingOption);
    return QString::fromUtf8(error.description()).remove(quotation);
}

Error syntaxError(const QByteArray &text, const PipelineOrigin &origin, const toml::parse_error &error)
{
    static const QRegularExpression assignment(QStringLiteral(R"(^\W*([a-z_]+)\s*[=:])"));
    static const QRegularExpression oddSpace(QStringLiteral(R"([\x{A0}\x{200B}\x{3000}]|\r.)"));
    const qsizetype number = error.source().begin.line;
    const QString line = QString::fromUtf8(text.split('\n').value(number - 1));
    const QString key = assignment.match(line).captured(1);
    if (namesASecret(key)) {
        return errorAt(origin, number, {}, secretRefusal());
    }
    const QString cause = withoutQuotedText(error);
    QString advice = Text::tr("Write key = \"text\", with straight quotes.");
    if (!text.isValidUtf8() || text.contains('\0')) {
        advice = Text::tr("Save the file as UTF-8.");
    } else if (line.contains(oddSpace)) {
        advice = Text::tr("This line holds a no-break or full-width space, or a lone carriage return. Type it again.");
    } else if (cause.contains(u"redefine")) {
        advice = Text::tr("Give each key and [section] once, and each joined table its own [[secondary]].");
    } else if (line.contains(u'\\')) {
        advice = Text::tr("Put text that holds a backslash in single quotes.");
    }
    return errorAt(origin, number, line.contains(u'=') ? key : QString(),
                   Text::tr("This is not valid TOML (%1). %2").arg(cause, advice));
}

} // namespace

// lupdate takes a qualified return type for the class of this function, and then loses the context of its messages.
using TomlTable = toml::table;

TomlTable parseToml(const QByteArray &text, const PipelineOrigin &origin)
{
    if (text.size() > maxPipelineBytes) {
        throw Error(Text::tr("%1: This is not a pipeline: it is larger than %2 MB.")
                        .arg(origin.fileName, formatMegabytes(maxPipelineBytes)));
    }
    // toml++ recurses once for each part of a dotted key, with no limit of its own.
    constexpr qsizetype maxDotsInLine = 1000;
    const QByteArrayList lines = text.split('\n');
    for (qsizetype line = 0; line < lines.size(); ++line) {
        if (lines[line].count('.') > maxDotsInLine) {
            throw errorAt(origin, line + 1, {}, Text::tr("A line can hold at most %1 dots.").arg(maxDotsInLine));
        }
    }
    try {
        return toml::parse(std::string_view(text.constData(), text.size()));
    } catch (const toml::parse_error &error) {
        throw syntaxError(text, origin, error);
    }
}

TomlSection::TomlSection(const toml::table &table, QString name, const PipelineOrigin &origin)
    : m_table(&table)
    , m_name(std::move(name))
    , m_origin(&origin)
{}

void TomlSection::fail(const QString &key, const QString &cause) const
{
    const toml::node *node = m_table->get(key.toStdString());
    const toml::source_region &place = node != nullptr ? node->source() : m_table->source();
    throw errorAt(*m_origin, place.begin.line, m_name.isEmpty() ? key : m_name + u'.' + key, cause);
}

void TomlSection::allowOnly(const QStringList &keys) const
{
    if (m_origin->skipsUnknownKeys) {
        return;
    }
    for (const auto &entry : *m_table) {
        const QString key = QString::fromUtf8(entry.first.str());
        if (keys.contains(key)) {
            continue;
        }
        if (namesASecret(key)) {
            fail(key, secretRefusal());
        }
        const QString suggestion = suggestionFor(key, keys);
        fail(key, suggestion.isEmpty() ? Text::tr("Unknown key. The keys here are: %1.").arg(keys.join(u", "))
                                       : joinSentences({Text::tr("Unknown key."), suggestion}));
    }
}

std::optional<TomlSection> TomlSection::section(const char *key) const
{
    if (!has(key)) {
        return std::nullopt;
    }
    const toml::table *table = m_table->get_as<toml::table>(key);
    if (table == nullptr) {
        fail(key, Text::tr("Write this once, as a section that starts with [%1].").arg(key));
    }
    return TomlSection(*table, key, *m_origin);
}

std::vector<TomlSection> TomlSection::sections(const char *key) const
{
    const toml::node *node = m_table->get(key);
    if (node == nullptr) {
        return {};
    }
    if (node->is_table()) {
        return {*section(key)};
    }
    if (!node->is_array() || !(node->is_array_of_tables() || node->as_array()->empty())) {
        fail(key, Text::tr("Write each as a section that starts with [[%1]].").arg(key));
    }
    std::vector<TomlSection> found;
    for (const toml::node &element : *node->as_array()) {
        found.emplace_back(*element.as_table(), key, *m_origin);
    }
    return found;
}

QString TomlSection::textOf(const char *key, const toml::node &node) const
{
    if (!node.is_string()) {
        fail(key, Text::tr("This must be text in quotes."));
    }
    // Pasted values often end in a space, and MySQL allows no name that does.
    const QString text = QString::fromStdString(node.as_string()->get()).trimmed();
    if (std::ranges::any_of(text, [](QChar letter) { return letter.category() == QChar::Other_Control; })) {
        fail(key, Text::tr("This holds a control character. Put text that holds a backslash in single quotes."));
    }
    return text;
}

void TomlSection::read(const char *key, QString &text) const
{
    if (has(key)) {
        text = textOf(key, *m_table->get(key));
    }
}

void TomlSection::read(const char *key, QString &text, keys::Verbatim) const
{
    read(key, text);
    if (has(key)) {
        text = QString::fromStdString(m_table->get(key)->as_string()->get());
    }
}

void TomlSection::read(const char *key, QString &path, keys::Path) const
{
    read(key, path);
    if (path == u"~" || QDir::fromNativeSeparators(path).startsWith(u"~/")) {
        if (!m_origin->homeFolder.isEmpty()) {
            path = QDir::cleanPath(m_origin->homeFolder + path.mid(1));
        }
    } else if (!path.isEmpty() && !m_origin->baseFolder.isEmpty()) {
        path = QDir(m_origin->baseFolder).filePath(path);
    }
}

void TomlSection::read(const char *key, bool &flag) const
{
    if (has(key) && !m_table->get(key)->is_boolean()) {
        fail(key, Text::tr("This must be true or false, without quotes."));
    }
    flag = (*m_table)[key].value_or(flag);
}

void TomlSection::read(const char *key, double &number) const
{
    constexpr double smallest = 0.001;
    constexpr double largest = 1e9;
    if (!has(key)) {
        return;
    }
    number = (*m_table)[key].value_or(0.0);
    if (std::isnan(number) || number < smallest || number > largest) {
        fail(key, Text::tr("This must be a number from %1 to %2, without quotes or commas.")
                      .arg(QString::number(smallest), formatExact(largest)));
    }
}

void TomlSection::read(const char *key, double &bytes, keys::Megabytes) const
{
    double megabytes = bytes / 1e6;
    read(key, megabytes);
    bytes = std::round(megabytes * 1e6);
}

void TomlSection::read(const char *key, quint16 &port) const
{
    const qint64 quoted = QByteArray::fromStdString((*m_table)[key].value_or(std::string())).toLongLong();
    const qint64 number = (*m_table)[key].value_exact<std::int64_t>().value_or(quoted);
    if (number < 1 || number > 65535) {
        fail(key, Text::tr("This must be a whole number from 1 to 65535."));
    }
    port = static_cast<quint16>(number);
}

void TomlSection::read(const char *key, Time &time) const
{
    const std::optional<toml::date_time> written = (*m_table)[key].value<toml::date_time>();
    if (!written || !written->offset) {
        fail(key, Text::tr("This must be a date and time with its zone and without quotes, such as "
                           "2027-01-02T10:15:00+08:00."));
    }
    using namespace std::chrono;
    const auto &[date, clock, zone] = *written;
    time = sys_days(year(date.year) / date.month / date.day) + hours(clock.hour) + minutes(clock.minute - zone->minutes)
           + seconds(clock.second);
}

void TomlSection::read(const char *key, QStringList &names) const
{
    const toml::node *node = m_table->get(key);
    if (node == nullptr) {
        return;
    }
    if (const toml::array *list = node->as_array()) {
        for (const toml::node &element : *list) {
            names.append(textOf(key, element));
        }
    } else {
        names.append(textOf(key, *node));
        if (names.front().contains(u',')) {
            fail(key, Text::tr("Write several columns as a list: [\"a\", \"b\"]."));
        }
    }
    if (names.contains(QString())) {
        fail(key, Text::tr("A column name is empty."));
    }
    if (names.removeDuplicates() > 0) {
        fail(key, Text::tr("A column is named twice."));
    }
}

void TomlSection::read(const char *key, QMap<QString, QString> &names) const
{
    if (!has(key)) {
        return;
    }
    const toml::table *table = m_table->get_as<toml::table>(key);
    if (table == nullptr) {
        fail(key, Text::tr("Write this as { column = \"field\" }."));
    }
    for (const auto &[column, field] : *table) {
        names.insert(QString::fromUtf8(column.str()), textOf(key, field));
    }
}

void TomlSection::read(const char *key, std::vector<Condition> &filter) const
{
    if (has(key) && !m_table->get(key)->is_string()) {
        fail(key, Text::tr("This must be text in quotes."));
    }
    try {
        filter = parseFilter(QString::fromStdString((*m_table)[key].value_or(std::string())));
    } catch (const Error &error) {
        fail(key, error.message());
    }
}

qsizetype TomlSection::choice(const char *key, const keys::Words &words) const
{
    const QString word = QString::fromStdString((*m_table)[key].value_or(std::string())).trimmed().toLower();
    if (!words.contains(word)) {
        const QString rule = Text::tr("This must be one of: \"%1\".").arg(words.join(u"\", \""));
        fail(key, joinSentences({rule, suggestionFor(word, words)}));
    }
    return words.indexOf(word);
}

} // namespace joinwatch
