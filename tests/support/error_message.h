#pragma once

#include "models/core/error.h"

#include <QTest>

namespace joinwatch::test {

/// The message of the Error that `action` throws, or an empty string.
template <typename Action>
QString errorMessageOf(const Action &action)
{
    try {
        action();
    } catch (const Error &error) {
        return error.message();
    }
    return {};
}

} // namespace joinwatch::test

#define QVERIFY_MENTIONS(text, part)                                                                                   \
    do {                                                                                                               \
        const auto mentioningText = QString(text);                                                                     \
        QVERIFY2(mentioningText.contains(part), qPrintable(mentioningText));                                           \
    } while (false)
