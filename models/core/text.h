#pragma once

#include <QCoreApplication>

namespace joinwatch {

/// The translation context of code outside QObjects: `Text::tr("...")`.
struct Text
{
    Q_DECLARE_TR_FUNCTIONS(joinwatch::Text)
};

} // namespace joinwatch
