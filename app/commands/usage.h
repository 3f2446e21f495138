#pragma once

#include "app/commands/invocation.h"

namespace joinwatch {

struct CommandUsage
{
    Command command;
    QString name; ///< Empty for the window.
    QString operands;
    QString summary;
    QStringList examples;
};

struct OptionUsage
{
    QString name;
    QString value; ///< Empty for a switch. Words joined by "|" are the only values allowed.
    QList<Command> commands;
    QString help;
};

/// What the command line accepts. Parsing and --help both go by these.
std::vector<CommandUsage> commandUsages();
std::vector<OptionUsage> optionUsages();

QString helpFor(Command command);

} // namespace joinwatch
