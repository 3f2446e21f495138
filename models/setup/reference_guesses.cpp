#include "models/setup/reference_guesses.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>

namespace joinwatch {
namespace {

using Tables = std::vector<const TableOutline *>;

/// A guess that fits more tables than this says nothing.
constexpr size_t mostRivals = 3;

/// Not English, but the same for a word and its plural: "categori" for category and categories.
QString stemOf(QString word)
{
    static const QRegularExpression ending(QStringLiteral("(?<=..)[es]+$"));
    word = word.toLower().remove(ending);
    return word.endsWith(u'y') ? word.chopped(1) + u'i' : word;
}

/// The stems of the words in seller_id, sellerId, sellerid, uid or sellers_*.
QStringList stemsOf(const QString &name)
{
    static const QRegularExpression border(
        QStringLiteral(R"([_\s]+|\d*\*|(?<=[a-z])(?=[A-Z])|(?:(?<=\w\w\w)|(?<=^\w))(?=id$))"));
    QStringList stems = name.split(border, Qt::SkipEmptyParts);
    std::ranges::transform(stems, stems.begin(), stemOf);
    return stems;
}

QString lastStemOf(const QString &name)
{
    const QStringList stems = stemsOf(name);
    return stems.value(stems.size() - 1);
}

struct Vocabulary
{
    QStringList key = stemsOf("id no nr num number code cd key sn uuid guid fk ref");
    QStringList filler = stemsOf("info master mst base main tbl table list data dict dim");
    QStringList parent = stemsOf("parent p par upper father root top superior");
    QStringList boss = stemsOf("manager mgr boss supervisor leader to");
    QStringList person = stemsOf("user member employee emp staff account admin person people customer");
    QStringList office = stemsOf("owner author creator editor operator buyer assignee reviewer approver sender "
                                 "receiver manager mgr rep");
};

const Vocabulary &vocabulary()
{
    static const Vocabulary words;
    return words;
}

/// seller_id, fk_seller and id_seller all have the subject "seller".
struct ColumnName
{
    explicit ColumnName(const QString &name)
        : subject(stemsOf(name))
    {
        while (subject.size() > 1 && vocabulary().key.contains(subject.last())) {
            keyWord = subject.takeLast();
        }
        if (subject.size() > 1 && vocabulary().key.contains(subject.first())) {
            const QString first = subject.takeFirst();
            keyWord = keyWord.isEmpty() ? first : keyWord;
        }
    }

    QStringList subject;
    QString keyWord;
};

bool isSubsequence(const QString &letters, const QString &word)
{
    qsizetype position = 0;
    return std::ranges::all_of(letters,
                               [&](QChar letter) { return (position = word.indexOf(letter, position) + 1) > 0; });
}

/// Finds tables by what a column would call them: tb_seller_info answers to seller_info and to seller.
class TableNames
{
public:
    explicit TableNames(const SchemaOutline &schema)
    {
        for (const TableOutline &table : schema) {
            QStringList words = stemsOf(table.name);
            add(table, words, 0);
            if (words.size() > 1 && vocabulary().filler.contains(words.takeLast())) {
                add(table, words, 1);
            }
        }
    }

    Tables called(const QString &name) const
    {
        Best best;
        const auto [first, last] = m_names.equal_range(name);
        for (auto entry = first; entry != last; ++entry) {
            best.offer(entry->second.table, {0, entry->second.droppedWords});
        }
        return best.tables;
    }

    /// Either may be the short one: cat for categories, whs for warehouses, or customer for cust.
    Tables abbreviatedAs(const QStringList &words) const
    {
        const QString wanted = words.join(QString());
        const auto [answer, isNew] = m_abbreviations.try_emplace(words);
        Best best;
        for (auto entry = m_names.lower_bound(wanted.left(1));
             isNew && entry != m_names.end() && entry->first.startsWith(wanted.front()); ++entry) {
            const auto &[name, target] = *entry;
            const bool isNameShort = name.size() < wanted.size();
            const QString &shorter = isNameShort ? name : wanted;
            const QString &longer = isNameShort ? wanted : name;
            const bool isWordForWord = target.words == words.size();
            // Several words can stand as their initials, but seller_id does not mean seller_logs.
            const bool fits = isWordForWord ? !isNameShort || name.size() >= 3
                                            : !isNameShort && target.words > words.size() && !name.startsWith(wanted);
            if (fits && isSubsequence(shorter, longer)) {
                best.offer(target.table,
                           {(isWordForWord ? 0 : 2) + (longer.startsWith(shorter) ? 0 : 1), target.droppedWords});
            }
        }
        if (isNew && best.tables.size() <= mostRivals) {
            answer->second = best.tables;
        }
        return answer->second;
    }

private:
    struct Target
    {
        const TableOutline *table;
        qsizetype words;
        qsizetype droppedWords;
    };

    /// The tables with the lowest rank.
    struct Best
    {
        void offer(const TableOutline *table, std::pair<int, qsizetype> offered)
        {
            if (tables.empty() || offered < rank) {
                tables = {table};
                rank = offered;
            } else if (offered == rank && tables.back() != table) {
                tables.push_back(table);
            }
        }

        Tables tables;
        std::pair<int, qsizetype> rank;
    };

    void add(const TableOutline &table, const QStringList &words, qsizetype dropped)
    {
        for (qsizetype first = 0;
             first < words.size() && (table.primaryKey.size() == 1 || !table.uniqueColumns.isEmpty()); ++first) {
            m_names.emplace(words.mid(first).join(QString()), Target{&table, words.size() - first, dropped + first});
        }
    }

    std::multimap<QString, Target> m_names;
    mutable std::map<QStringList, Tables> m_abbreviations;
};

class Guesser
{
public:
    explicit Guesser(const SchemaOutline &schema)
        : m_names(schema)
    {
        for (const TableOutline &table : schema) {
            // Any table may have an "id", so that says nothing.
            if (!table.primaryKey.isEmpty() && !table.primaryKey.contains(u"id", Qt::CaseInsensitive)) {
                m_byKeyName[table.primaryKey.last().toLower()].push_back(&table);
            }
        }
        for (const TableOutline &table : schema) {
            const QString ownName = lastStemOf(table.name);
            for (const QString &column : table.columns) {
                if (table.keyTypes.value(column) != KeyType::None) {
                    guess({table, ownName, column, nameOf(column)});
                }
            }
        }
    }

    std::vector<GuessedReference> guesses;

private:
    using enum GuessedReference::Basis;

    struct Source
    {
        const TableOutline &table;
        const QString &tableStem;
        const QString &column;
        const ColumnName &name;
    };

    const ColumnName &nameOf(const QString &column) { return m_columnNames.try_emplace(column, column).first->second; }

    /// The unique column of `target` that the source could hold, or nothing.
    QString keyFor(const Source &source, const TableOutline &target)
    {
        const KeyType type = source.table.keyTypes.value(source.column);
        const auto fits = [&](const QString &key) {
            // An id is often kept as text. A name with no word for a key is evidence only with the same type.
            const bool isSame = type == target.keyTypes.value(key);
            return source.name.keyWord.isEmpty() ? isSame && type != KeyType::Unknown
                                                 : isSame || (type == KeyType::Text && source.name.keyWord == u"id");
        };
        for (const QString &key : target.uniqueColumns) {
            const QString &word = nameOf(key).keyWord.isEmpty() ? nameOf(key).subject.value(0) : nameOf(key).keyWord;
            if (word == source.name.keyWord && fits(key) && (word != u"id" || key == source.column)) {
                return key;
            }
        }
        return target.primaryKey.size() == 1 && fits(target.primaryKey.first()) ? target.primaryKey.first() : QString();
    }

    /// Whether the column is explained, if only as its own table's key.
    bool offer(const Source &source, const Tables &targets, GuessedReference::Basis basis)
    {
        bool isExplained = false;
        for (const TableOutline *target : targets) {
            const QString key = keyFor(source, *target);
            isExplained |= !key.isEmpty();
            if (!key.isEmpty() && (target != &source.table || key != source.column)) {
                const bool isClear = basis != Name || (targets.size() == 1 && !source.name.keyWord.isEmpty());
                guesses.push_back({&source.table, {source.column}, target, {key}, isClear ? basis : Hint});
            }
        }
        return isExplained;
    }

    /// The longest ending wins, so buyer_user_id finds users. items.type_id may also mean item_types.
    bool guessByName(const Source &source)
    {
        const QStringList &subject = source.name.subject;
        Tables tables = m_names.called(subject.join(QString()));
        if (source.name.keyWord.isEmpty()) {
            // A bare `brand` may mean tb_brand, but not every `type` means media_types.
            std::erase_if(tables, [&](const TableOutline *table) {
                return table->name.indexOf(u'_') > 3 && nameOf(table->name).subject.size() > subject.size();
            });
        }
        for (qsizetype first = 1; first < subject.size() && tables.empty() && !source.name.keyWord.isEmpty(); ++first) {
            tables = m_names.called(subject.mid(first).join(QString()));
        }
        const Tables own = m_names.called(source.tableStem + subject.join(QString()));
        if (own.size() == 1 && std::ranges::count(tables, own.front()) > 0) {
            tables = own;
        } else {
            std::ranges::copy_if(own, std::back_inserter(tables),
                                 [&](const TableOutline *table) { return std::ranges::count(tables, table) == 0; });
        }
        if (tables.size() > mostRivals) {
            // Modules often have tables of one name, each under its own prefix.
            const QString prefix = source.table.name.left(source.table.name.indexOf(u'_') + 1);
            std::erase_if(tables, [&](const TableOutline *table) { return !table->name.startsWith(prefix); });
        }
        return tables.size() <= mostRivals && offer(source, tables, Name);
    }

    /// The tables whose primary key's columns the source's table has too.
    bool guessByKeyName(const Source &source, bool isComposite)
    {
        Tables targets;
        const auto named = m_byKeyName.find(source.column.toLower());
        if (named == m_byKeyName.end() || named->second.size() > 10 * mostRivals) {
            return false;
        }
        std::ranges::copy_if(named->second, std::back_inserter(targets), [&](const TableOutline *target) {
            return target != &source.table && (target->primaryKey.size() > 1) == isComposite
                   && std::ranges::all_of(target->primaryKey, [&](const QString &part) {
                          return source.table.columns.contains(part, Qt::CaseInsensitive);
                      });
        });
        if (targets.size() > mostRivals) {
            return false;
        }
        for (const TableOutline *target : targets) {
            guesses.push_back({&source.table, isComposite ? target->primaryKey : QStringList{source.column}, target,
                               target->primaryKey});
        }
        return !targets.empty();
    }

    bool guessByMeaning(const Source &source)
    {
        const Vocabulary &words = vocabulary();
        const QString &last = source.name.subject.last();
        if (words.parent.contains(source.name.subject.first())
            || (words.boss.contains(last) && words.person.contains(source.tableStem))) {
            return offer(source, {&source.table}, Hint);
        }
        const bool namesOffice =
            last == stemOf("by") || (words.office.contains(last) && !source.name.keyWord.isEmpty());
        Tables people;
        for (const QString &word : namesOffice ? words.person : QStringList()) {
            std::ranges::copy(m_names.called(word), std::back_inserter(people));
        }
        people.resize(std::min(people.size(), mostRivals));
        return offer(source, people, Hint);
    }

    bool guessByAbbreviation(const Source &source)
    {
        const QStringList &subject = source.name.subject;
        for (qsizetype first = 0; first < subject.size() && !source.name.keyWord.isEmpty(); ++first) {
            if (offer(source, m_names.abbreviatedAs(subject.mid(first)), Abbreviation)) {
                return true;
            }
        }
        return false;
    }

    void guess(const Source &source)
    {
        const auto isDeclaredOn = [&](const TableOutline::Reference &reference) {
            return reference.columns.contains(source.column);
        };
        if (source.name.subject.isEmpty() || std::ranges::any_of(source.table.foreignKeys, isDeclaredOn)) {
            return;
        }
        guessByKeyName(source, true);
        const bool isOwnKey = source.table.primaryKey == QStringList{source.column};
        if (guessByName(source) || isOwnKey) {
            return;
        }
        if (!guessByKeyName(source, false) && !guessByMeaning(source)) {
            guessByAbbreviation(source);
        }
    }

    TableNames m_names;
    std::map<QString, Tables> m_byKeyName; ///< By the last column of the primary key, in lower case.
    std::map<QString, ColumnName> m_columnNames;
};

} // namespace

std::vector<GuessedReference> guessReferences(const SchemaOutline &schema)
{
    return Guesser(schema).guesses;
}

bool isNamedAfter(const QString &table, const QString &owner)
{
    return stemsOf(table).contains(lastStemOf(owner));
}

} // namespace joinwatch
