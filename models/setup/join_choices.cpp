#include "models/setup/join_choices.h"

#include "models/core/text.h"

#include <QRegularExpression>

#include <algorithm>

namespace joinwatch {
namespace {

/// "buyer" for the join on buyer_id.
QString aliasFor(const Role &role, const QStringList &taken)
{
    static const QRegularExpression idSuffix(QStringLiteral("(?<=.)(_id|_ID|Id)$"));
    const QString stem = (role.key.isEmpty() ? role.foreignKey : role.key).join(u'_').remove(idSuffix);
    QString alias = stem;
    for (int number = 2; taken.contains(alias); ++number) {
        alias = stem + u'_' + QString::number(number);
    }
    return alias;
}

} // namespace

JoinChoices choicesOf(const std::vector<Role> &roles)
{
    JoinChoices choices;
    for (const Role &role : roles) {
        choices.push_back({role});
    }
    return choices;
}

void choose(JoinChoices &choices, int index, bool chosen)
{
    choices[index].chosen = chosen;
    choices[index].followsSample = false;
    for (int step = index; chosen && step > 0; step = choices[step].role.parent) {
        choices[step].chosen = true;
        choices[step].followsSample = false;
    }
    for (int later = index + 1; later < std::ssize(choices); ++later) {
        choices[later].chosen &= choices[choices[later].role.parent].chosen;
    }
}

std::vector<Role> chosenRoles(const JoinChoices &choices)
{
    QStringList labels;
    for (const JoinChoice &choice : choices) {
        if (choice.chosen) {
            labels.append(choice.role.label());
        }
    }

    std::vector<Role> roles;
    std::vector<int> places;
    QStringList taken = labels;
    for (const JoinChoice &choice : choices) {
        places.push_back(static_cast<int>(roles.size()));
        if (!choice.chosen) {
            continue;
        }
        Role &role = roles.emplace_back(choice.role);
        role.notCompared.removeIf([&role](const QString &column) {
            return !role.columns.isEmpty() && !role.columns.contains(column, Qt::CaseInsensitive);
        });
        if (role.parent < 0) {
            continue;
        }
        role.parent = places[role.parent];
        if (choice.origin != JoinChoice::Origin::Pipeline && role.alias.isEmpty() && labels.count(role.table) > 1) {
            role.alias = aliasFor(role, taken);
            taken.append(role.alias);
        }
    }
    return roles;
}

QString equationText(const JoinChoices &choices, int index, const QStringList &primaryKey)
{
    const auto sideOf = [](const Role &role, const QStringList &columns) {
        return role.label() + u'.' + (columns.size() == 1 ? columns.first() : u'(' + columns.join(u", ") + u')');
    };
    const Role &role = choices[index].role;
    if (role.foreignKey.isEmpty()) {
        return {};
    }
    const QStringList key = role.key.isEmpty() ? primaryKey : role.key;
    return (key.isEmpty() ? Text::tr("the key of %1").arg(role.label()) : sideOf(role, key)) + " = "
           + sideOf(choices[role.parent].role, role.foreignKey);
}

} // namespace joinwatch
