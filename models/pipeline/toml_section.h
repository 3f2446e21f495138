#pragma once

#include "models/pipeline/pipeline_file.h"
#include "models/pipeline/pipeline_keys.h"

#include <toml++/toml.h>

namespace joinwatch {

/// Throws Error with the file and line, and with nothing of the text but a key's name.
toml::table parseToml(const QByteArray &text, const PipelineOrigin &origin);

/// One table of a pipeline file. Every mistake is thrown as Error with the file, line and key.
/// Reading a key that is absent leaves the target as it was.
class TomlSection
{
public:
    TomlSection(const toml::table &table, QString name, const PipelineOrigin &origin);

    bool has(const char *key) const { return m_table->contains(key); }
    [[noreturn]] void fail(const QString &key, const QString &cause) const;
    void allowOnly(const QStringList &keys) const;

    std::optional<TomlSection> section(const char *key) const;
    std::vector<TomlSection> sections(const char *key) const;

    void read(const char *key, QString &text) const;
    void read(const char *key, QString &path, keys::Path) const;
    void read(const char *key, QString &text, keys::Verbatim) const;
    void read(const char *key, bool &flag) const;
    void read(const char *key, double &number) const;
    void read(const char *key, double &bytes, keys::Megabytes) const;
    void read(const char *key, quint16 &port) const;
    void read(const char *key, Time &time) const;
    void read(const char *key, QStringList &names) const;
    void read(const char *key, QMap<QString, QString> &names) const;
    void read(const char *key, std::vector<Condition> &filter) const;

    template <typename Enum>
    void read(const char *key, Enum &value, const keys::Words &words) const
    {
        if (has(key)) {
            value = static_cast<Enum>(choice(key, words));
        }
    }

    template <typename Value, typename... How>
    void readOptional(const char *key, std::optional<Value> &value, const How &...how) const
    {
        if (has(key)) {
            read(key, value.emplace(), how...);
        }
    }

private:
    qsizetype choice(const char *key, const keys::Words &words) const;
    QString textOf(const char *key, const toml::node &node) const;

    const toml::table *m_table;
    QString m_name;
    const PipelineOrigin *m_origin;
};

} // namespace joinwatch
