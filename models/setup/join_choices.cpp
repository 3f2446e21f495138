#include "models/setup/join_choices.h"

#include <QRegularExpression>

#include <algorithm>

namespace joinwatch {
namespace {

/// "buyer" for the join on buyer_id.
QString aliasFor(const Role &role, const QStringList &taken)
{
    static const QRegularExpression idSuffix(QStringLiteral("(?<=.)(_id|_ID|Id)$"));
    const QString stem = role.foreignKey.join(u'_').remove(idSuffix);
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
    for (int step = index; chosen && step > 0; step = choices[step].role.parent) {
        choices[step].chosen = true;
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

QString joinColumnsText(const JoinChoices &choices, int index)
{
    const Role &role = choices[index].role;
    if (role.foreignKey.isEmpty()) {
        return {};
    }
    const QString columns = role.foreignKey.join(u", ");
    return choices[role.parent].role.label() + u'.' + (role.foreignKey.size() > 1 ? u'(' + columns + u')' : columns);
}

} // namespace joinwatch
