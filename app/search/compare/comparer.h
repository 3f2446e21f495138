#pragma once

#include "app/search/compare/field_learning.h"
#include "app/search/compare/identity.h"
#include "app/search/compare/judging.h"
#include "app/search/compare/row_chooser.h"
#include "app/search/compare/row_reader.h"
#include "models/timeline/update.h"

namespace joinwatch::compare {

/// Reads rows from MySQL and their documents from search, and says how they differ. Calls block, and throw Error.
class Comparer
{
public:
    struct Compared
    {
        JoinedRow rows;
        DocumentState state;
    };

    /// What the last learn() saw.
    struct Sample
    {
        int rows = 0;
        int missing = 0; ///< Those without a document.
    };

    /// Reads the schema. What it is given must outlive it.
    Comparer(Session &session, const Pipeline &pipeline, DocumentIndex &index, const ChangeLog &log);
    Q_DISABLE_COPY_MOVE(Comparer)

    /// Learns from about `documents` of them how they are identified, and which field holds which column.
    /// Each call adds to what is known. Returns whether anything that was judged before might now be judged otherwise.
    bool learn(int documents);
    /// Whether some document was found for its row. Until then each is looked for under its row's key.
    bool knowsIdentity() const { return m_identity.has_value(); }
    /// Why nothing can be compared. Empty when something can.
    Cause obstacle() const;
    /// By role.
    std::vector<JoinCoverage> coverage() const;

    std::vector<RowPlace> randomRows(int count) { return m_chooser.atRandom(count); }
    /// One for each primary row, with one search.
    std::vector<Compared> compare(const std::vector<RowPlace> &places);
    /// One for each change, with one search.
    std::vector<ArrivalState> arrivalsOf(std::span<const RowChange> changes);

    const SourceTables &tables() const { return m_tables; }
    const FieldMap &fields() const { return m_fields; }
    const Sample &sample() const { return m_sample; }

private:
    using Documents = QHash<Key, Document>;

    std::vector<RowPlace> loggedRows(int most);
    std::vector<Example> examplesOf(const std::vector<RowPlace> &places, const std::vector<JoinedRow> &rows);
    std::vector<Example> discoverIdentity(const std::vector<Document> &documents);
    Documents find(const std::vector<RowPlace> &places, bool withAllFields);
    std::vector<JoinedRow> readJoined(const std::vector<RowPlace> &places, bool withAllColumns);
    std::set<ColumnId> learntColumns() const;
    Cause whyNotMeasured(int role, bool hasFields) const;

    SourceTables m_tables;
    RowReader m_reader{m_tables};
    RowChooser m_chooser{m_tables};
    DocumentIndex &m_index;
    const ChangeLog &m_log;

    std::optional<Identity> m_identity;
    bool m_hasForeignDocuments = false; ///< The index is not empty, yet no document names a row.
    FieldMap m_fields;
    Sample m_sample;
};

} // namespace joinwatch::compare
