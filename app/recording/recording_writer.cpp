#include "app/recording/recording_writer.h"

#include "app/recording/block.h"
#include "app/recording/draft.h"
#include "app/recording/merging.h"
#include "app/recording/update_fields.h"
#include "models/core/text.h"

#include <QFileInfo>

namespace joinwatch {
namespace {

constexpr int blocksPerPack = 600;

QString createdIfMissing(const QString &path, RecordingKind kind, const Pipeline &pipeline)
{
    const QFileInfo existing(path);
    if (!existing.exists() || (existing.isFile() && existing.size() == 0)) {
        writeThroughDraft(path, [&](const QString &draftPath) {
            Database draft(draftPath, Database::Access::Write);
            createRecording(draft, kind, pipeline);
        });
    }
    requireRecording(path);
    return path;
}

/// One at a time, since the file may be far larger than memory.
void requireIntactBlocks(Database &file)
{
    file.transaction([&file] {
        for (const QVariantList &id : file.run("SELECT id FROM blocks")) {
            const QByteArray block = file.value("SELECT data FROM blocks WHERE id = ?", id).toByteArray();
            decodeOrRefuse(file.path(), [&block] { checkBlock(block); });
        }
    });
}

} // namespace

RecordingWriter::RecordingWriter(const QString &path, RecordingKind kind, const Pipeline &pipeline)
    : m_lock(path)
    , m_file(createdIfMissing(path, kind, pipeline), Database::Access::Write)
    , m_pipeline(pipeline)
{
    requireIntact(m_file);
    requireIntactBlocks(m_file);
    if (!isOfKind(m_file, kind)) {
        throw Error(Text::tr("%1 was saved by the window, and cannot be added to. Record to another file.").arg(path));
    }
    const Pipeline recorded = pipelineOf(m_file);
    if (subjectOf(recorded) != subjectOf(pipeline)) {
        throw Error(Text::tr("%1 is a recording of “%2”, whose server, tables, joins or index differ from this "
                             "pipeline's. Record to another file.")
                        .arg(path, recorded.name));
    }
    m_file.transaction([&] {
        upgradeFormat(m_file);
        if (recorded != pipeline) {
            setPipeline(m_file, pipeline);
        }
    });
}

void RecordingWriter::store(const Update &update)
{
    m_file.transaction([&] {
        Update samples;
        forEachUpdateField([&]<typename Value>(const char *name, Value Update::*member) {
            if constexpr (SampleList<Value>) {
                samples.*member = update.*member;
            } else if constexpr (std::is_same_v<Value, std::vector<Census>>) {
                for (const Census &census : update.censuses) {
                    replaceState(QStringLiteral("%1 %2").arg(name).arg(census.role), {.censuses = {census}});
                }
            } else if (update.*member) {
                Update state;
                state.*member = update.*member;
                replaceState(name, state);
            }
        });
        insertBlock(samples, false);
    });
}

void RecordingWriter::setShownFrom(Time from)
{
    setFact(m_file, Fact::shownFrom, toColumn(from));
}

void RecordingWriter::pack()
{
    m_file.transaction([this] {
        Update batch;
        for (const QVariantList &row : m_file.run("SELECT data FROM blocks WHERE packed = 0 ORDER BY id")) {
            append(batch, decodeBlock(row.front().toByteArray(), m_pipeline));
        }
        m_file.run("DELETE FROM blocks WHERE packed = 0");
        condense(batch);
        const Update unfinished = takeLastMinute(batch);
        insertBlock(batch, true);
        insertBlock(unfinished, false);
    });
}

bool RecordingWriter::isPackingDue()
{
    return m_file.value("SELECT count(*) FROM blocks WHERE packed = 0").toInt() >= blocksPerPack;
}

void RecordingWriter::insertBlock(const Update &samples, bool packed)
{
    const TimeRange span = spanOf(samples);
    if (!span.isEmpty()) {
        m_file.run("INSERT INTO blocks (start_time, end_time, packed, data) VALUES (?, ?, ?, ?)",
                   {toColumn(span.from), toColumn(span.to), packed, encodeBlock(samples)});
    }
}

void RecordingWriter::replaceState(const QString &name, const Update &state)
{
    m_file.run("REPLACE INTO states VALUES (?, ?)", {name, encodeBlock(state)});
}

} // namespace joinwatch
