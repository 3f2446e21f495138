#pragma once

#include "models/import/import_sql.h"

namespace joinwatch::test {

/// A small database `shop`. Its view `itself` reads itself, which no server would allow.
inline std::optional<importing::KnownTable> sampleCatalog(const QString &database, const QString &name)
{
    static const std::vector<importing::KnownTable> tables{
        {"shop", "items", {"id", "title", "price", "state", "seller_id", "updated_at"}, {"id"}, {{"id"}}},
        {"shop", "sellers", {"id", "name", "open", "password", "updated_at"}, {"id"}, {{"id"}}},
        {"shop", "tags", {"id", "label"}, {"id"}, {{"id"}}},
        {"shop", "item_tags", {"item_id", "tag_id", "added"}, {"item_id", "tag_id"}, {{"item_id", "tag_id"}}},
        {"shop", "cheap", {"id", "name"}, {}, {}, "select id, title from shop.items where price like '9%'"},
        {"shop", "itself", {"id"}, {}, {}, "select id from shop.itself"},
    };
    const auto found = std::ranges::find(tables, database + u'.' + name, &importing::KnownTable::fullName);
    return found == tables.end() ? std::nullopt : std::optional(*found);
}

/// Any file that the text names holds a SELECT of items.
inline ImportedLayout importSample(const QByteArray &file, const MysqlSettings &mysql = {.database = "shop"})
{
    const auto readFile = [](const QString &) {
        return QByteArray("SELECT id, title\nFROM items\nWHERE title LIKE 'a%'");
    };
    return importing::importSql(importing::readSyncConfig(importing::decodeConfig(file), readFile), mysql,
                                sampleCatalog);
}

} // namespace joinwatch::test
