#pragma once

#include "models/timeline/observation.h"

#include <QRegularExpression>

namespace joinwatch {

/// Replaces with "?" the accounts, paths, addresses and values that a source's message quotes.
class MessageMask
{
public:
    explicit MessageMask(const Observation &observation);

    QString operator()(QString message) const;

private:
    QRegularExpression m_privateText;
};

} // namespace joinwatch
