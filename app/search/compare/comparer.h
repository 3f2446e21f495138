#pragma once

#include "app/search/compare/computed_fields.h"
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

    /// A document that may or may not exist.
    struct Subject
    {
        Name name;
        int shard = -1; ///< Of its primary row, if that is known.
    };

    struct Examined
    {
        JoinedRow rows;
        DocumentState state;
        std::vector<Document> documents; ///< More than one are too many.
        QSet<RoleKey> keys;              ///< Unless it is the same: those whose changes can reach it.
    };

    /// What the last learn() saw.
    struct Sample
    {
        int rows = 0;
        int missing = 0; ///< Those without a document.
    };

    /// Reads the schema. What it is given must outlive it.
    Comparer(Session &session, const Pipeline &pipeline, DocumentIndex &index, const ChangeLog &log,
             Rigour rigour = Rigour::Alarm);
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
    /// One for each subject, from both sides as they are now.
    std::vector<Examined> examine(std::span<const Subject> subjects);
    /// For a scan. It keeps joined rows from one use to the next.
    RowReader newScanReader();
    /// What a scan reads of a primary row.
    QByteArrayList scanFieldsOf(const TableSchema &shard) const { return m_reader.fieldsOf(0, shard, learntColumns()); }
    /// Whether each subject's document, which is already at hand, is the same as its rows. Its primary row may be
    /// at hand too. Threads may call this at once, each with its own reader, and beside anything but learn().
    std::vector<bool> areSame(RowReader &reader, std::span<const Subject> subjects, std::span<const Document> documents,
                              std::span<const std::optional<PackedRow>> primaryRows) const;
    /// One for each change, with one search.
    std::vector<ArrivalState> arrivalsOf(std::span<const RowChange> changes);

    Identity identity() const { return m_identity.value_or(Identity::expectedOf(m_tables.layout().front())); }
    /// Those that a document needs in order to be compared.
    QStringList neededFields() const;
    SourceTables &tables() { return m_tables; }
    const SourceTables &tables() const { return m_tables; }
    const FieldMap &fields() const { return m_fields; }
    const Sample &sample() const { return m_sample; }

private:
    using Documents = QHash<Key, Document>;

    /// Where the rows of some subjects may be.
    struct Named
    {
        std::vector<RowPlace> places;    ///< Each that a name could stand for,
        std::vector<size_t> firstPlaces; ///< and where those of each subject begin, and the last end.
    };

    std::vector<RowPlace> loggedRows(int most);
    std::vector<Example> examplesOf(const std::vector<RowPlace> &places, const std::vector<JoinedRow> &rows);
    std::vector<Example> discoverIdentity(const std::vector<Document> &documents);
    Documents find(const std::vector<RowPlace> &places, bool withAllFields);
    QHash<Name, std::vector<Document>> findNamed(const QList<Name> &names, bool withAllFields);
    Named placesOf(const Identity &form, std::span<const Subject> subjects) const;
    void rowsOf(size_t subject, const Named &named, const RowReader &reader, JoinedRow &rows) const;
    void judgeSets(std::span<const RowChange> changes, const std::vector<std::vector<RowPlace>> &joined,
                   const Documents &documents, std::vector<ArrivalState> &states);
    std::set<ColumnId> learntColumns() const;
    Cause whyNotMeasured(int role) const;

    SourceTables m_tables;
    Rigour m_rigour;
    RowReader m_reader;
    RowChooser m_chooser{m_tables};
    DocumentIndex &m_index;
    const ChangeLog &m_log;

    std::optional<Identity> m_identity;
    bool m_hasForeignDocuments = false; ///< The index is not empty, yet no document names a row.
    FieldMap m_fields;
    ComputedFields m_computedFields;
    Sample m_sample;
};

} // namespace joinwatch::compare
