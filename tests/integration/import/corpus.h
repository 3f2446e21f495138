#pragma once

#include "tests/lab/sql_client.h"

#include <QMap>

#include <vector>

namespace joinwatch::test {

/// A sync's configuration, and what its SELECT says of the changes that were made. It uses nothing of the product.
struct CorpusLayout
{
    struct Truth
    {
        qint64 documents = 0;      ///< Whose rows differed before and after a change, summed over the changes.
        qint64 otherDocuments = 0; ///< Those of them whose id is not the changed row's key.
        qint64 changes = 0;        ///< After which some did.
    };

    QString name;
    QString knownMiss;
    QString text;
    QString select;
    QStringList idColumns;
    QMap<QString, Truth> truth; ///< By table, as a pipeline names it.
};

QString corpusFile(const QString &name);
std::vector<CorpusLayout> readCorpus(const QString &name);

/// Fills every table of `shop` and `other` with seeded random rows.
void fillCorpusTables(lab::SqlClient &client);
/// Inserts, deletes and updates rows, one at a time and in every column, and runs the layouts' SELECTs in between.
void changeCorpusTables(lab::SqlClient &client, std::vector<CorpusLayout> &layouts);

} // namespace joinwatch::test
