#pragma once

#include "tests/integration/counting/counting_fixture.h"

namespace joinwatch::test {

/// Runs each test of a suite on MariaDB and on MySQL.
class CountingSuite : public QObject
{
    Q_OBJECT

protected:
    explicit CountingSuite(QStringList serverOptions = {})
        : m_servers(std::move(serverOptions))
    {}

    LabServers m_servers;
    lab::Flavour m_flavour{};

private slots:
    void initTestCase_data() { lab::addFlavourRows(); }

    void init()
    {
        QFETCH_GLOBAL(lab::Flavour, flavour);
        LAB_REQUIRE_MYSQL(flavour);
        m_flavour = flavour;
    }
};

} // namespace joinwatch::test
