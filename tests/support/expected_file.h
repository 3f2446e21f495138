#pragma once

#include <QFile>
#include <QTest>

namespace joinwatch::test {

/// The lines of an expected file. With JOINWATCH_REWRITE_EXPECTED set, `actual` replaces it first.
inline QStringList expectedLines(const QString &actual, const QString &folder, const QString &name)
{
    QFile file(folder.isEmpty() ? QString() : folder + u'/' + name);
    if (qEnvironmentVariableIsSet("JOINWATCH_REWRITE_EXPECTED") && file.open(QFile::WriteOnly)) {
        file.write(actual.toUtf8());
        file.close();
    }
    return file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()).split(u'\n') : QStringList();
}

} // namespace joinwatch::test

/// Compares with a file in the folder `expected` beside the test, and shows the first line that differs.
#define QCOMPARE_EXPECTED(actual, name)                                                                                \
    QCOMPARE(QString(actual).split(u'\n'), joinwatch::test::expectedLines(actual, QFINDTESTDATA("expected"), name))
