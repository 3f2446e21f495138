#include "models/import/sync_config.h"

#include "models/core/format.h"
#include "models/core/text.h"
#include "models/sql/parser.h"

#include <QRegularExpression>
#include <QStringDecoder>

namespace joinwatch::importing {

QString decodeConfig(const QByteArray &file)
{
    if (file.size() > maxConfigBytes) {
        throw Error(Text::tr("This is larger than %1 MB, which is the most that is imported.")
                        .arg(formatMegabytes(maxConfigBytes)));
    }
    QString text = QStringDecoder(QStringConverter::encodingForData(file).value_or(QStringConverter::Utf8))(file);
    return text.replace(QStringLiteral("\r\n"), QStringLiteral("\n")).replace(u'\r', u'\n');
}

SyncConfig readSyncConfig(const QString &text, const FileReader &readFile)
{
    static const QRegularExpression canal(QStringLiteral(R"(^[ \t]*+["']?esMapping["']?[ \t]*+:)"),
                                          QRegularExpression::MultilineOption);
    static const QRegularExpression logstash(QStringLiteral(R"(^\h*+(input|jdbc)\s*+\{)"),
                                             QRegularExpression::MultilineOption);
    if (text.contains(canal)) {
        return readCanalMapping(text);
    }
    return text.contains(logstash) ? readLogstashInput(text, readFile) : SyncConfig{.sql = text};
}

QString noteAt(int line, const QString &text)
{
    return sql::errorAt(line, text).message();
}

} // namespace joinwatch::importing
