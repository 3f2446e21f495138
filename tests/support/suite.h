#pragma once

#include <QObject>

#include <memory>

namespace joinwatch::test {

using SuiteFactory = std::unique_ptr<QObject> (*)();

bool registerSuite(const char *sourceFile, SuiteFactory factory);

} // namespace joinwatch::test

/// Makes the QtTest class in <name>_test.cpp run as `test_<folder> <name> [QtTest arguments]`.
#define JOINWATCH_SUITE(Class)                                                                                         \
    static const bool registered##Class = joinwatch::test::registerSuite(                                              \
        __FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });
