#pragma once

#include "tests/lab/mysql_server.h"
#include "tests/lab/opensearch_server.h"

#include <QTest>

/// Skips the test when something is not installed. Under CI=true that is a failure.
#define LAB_REQUIRE(isInstalled, name)                                                                                 \
    do {                                                                                                               \
        if (!(isInstalled)) {                                                                                          \
            const QByteArray labMessage = QString(name).toUtf8() + " is not installed; see docs/development.md.";      \
            if (qgetenv("CI") == "true") {                                                                             \
                QFAIL(labMessage.constData());                                                                         \
            }                                                                                                          \
            QSKIP(labMessage.constData());                                                                             \
        }                                                                                                              \
    } while (false)

#define LAB_REQUIRE_MYSQL(flavour)                                                                                     \
    LAB_REQUIRE(joinwatch::lab::MysqlServer::isInstalled(flavour), joinwatch::lab::MysqlServer::nameOf(flavour))

#define LAB_REQUIRE_OPENSEARCH() LAB_REQUIRE(joinwatch::lab::OpenSearchServer::isInstalled(), "OpenSearch")

namespace joinwatch::lab {

/// For a _data() function: the column "flavour", with the rows "mariadb" and "mysql".
inline void addFlavourRows()
{
    QTest::addColumn<Flavour>("flavour");
    QTest::newRow("mariadb") << Flavour::MariaDb;
    QTest::newRow("mysql") << Flavour::MySql;
}

} // namespace joinwatch::lab
