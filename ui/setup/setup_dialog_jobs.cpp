#include "ui/setup/check_page.h"
#include "ui/setup/notice.h"
#include "ui/setup/search_page.h"
#include "ui/setup/setup_dialog.h"
#include "ui/setup/tables_page.h"

#include <QLineEdit>
#include <QStackedWidget>

namespace joinwatch {
namespace {

QString progressText(SetupJob job)
{
    switch (job) {
    case SetupJob::Connect:
        return SetupDialog::tr("Connecting…");
    case SetupJob::ReadSchema:
        return SetupDialog::tr("Reading the schema…");
    case SetupJob::MeasureJoins:
        return SetupDialog::tr("Reading the joins' ratios and indexes…");
    case SetupJob::ReadPasted:
        return SetupDialog::tr("Reading the SQL's tables…");
    case SetupJob::ListIndexes:
        return {};
    case SetupJob::LearnFields:
        return SetupDialog::tr("Holding documents against their rows…");
    case SetupJob::ListApplications:
    case SetupJob::Import:
        return SetupDialog::tr("Asking Alibaba Cloud…");
    case SetupJob::Check:
        return SetupDialog::tr("Checking…");
    case SetupJob::Save:
        break;
    }
    return SetupDialog::tr("Saving…");
}

} // namespace

void SetupDialog::request(SetupJob job, bool mayReplace)
{
    m_awaited.erase(job);
    if (job == SetupJob::ReadSchema) {
        m_awaited.erase(SetupJob::MeasureJoins);
    } else if (job == SetupJob::Check) {
        m_check->setFindings({});
    }
    const bool needsWholePipeline = job == SetupJob::LearnFields || job == SetupJob::Check || job == SetupJob::Save;
    if (refuse(mistakeOnPage()) || (needsWholePipeline && refuse(m_draft.mistake()))) {
        return;
    }
    if (job == SetupJob::MeasureJoins && !m_isConnected) {
        return;
    }
    // What is saved must be what is shown.
    m_pages->setEnabled(job != SetupJob::Save && !m_awaited.contains(SetupJob::Save));
    m_awaited[job] = ++m_lastTicket;
    m_notice->setText(progressText(job));
    emit requested({job, m_lastTicket, m_draft, mayReplace});
}

void SetupDialog::noteEdit()
{
    if (step() == SetupStep::Connect) {
        forgetServer();
    } else if (step() == SetupStep::Search) {
        m_awaited.erase(SetupJob::ListApplications);
        m_awaited.erase(SetupJob::Import);
    }
    if (step() <= SetupStep::Search) {
        m_awaited.erase(SetupJob::ReadPasted);
        m_awaited.erase(SetupJob::LearnFields);
    }
    if (step() < SetupStep::Search) {
        m_search->setFields({});
    }
    // The check does not depend on the name, which is all that its own page edits.
    if (step() != SetupStep::Check) {
        m_awaited.erase(SetupJob::Check);
    }
    // The notice on the Tables step stays, so that the rows do not move under the pointer.
    if (step() != SetupStep::Tables) {
        m_notice->setText({});
    }
    updateButtons();
}

void SetupDialog::forgetServer()
{
    m_isConnected = false;
    for (const SetupJob job : {SetupJob::Connect, SetupJob::ReadSchema, SetupJob::MeasureJoins}) {
        m_awaited.erase(job);
    }
}

void SetupDialog::answer(const SetupAnswer &answer)
{
    const auto awaited = m_awaited.find(answer.job);
    if (awaited == m_awaited.end() || awaited->second != answer.ticket) {
        return;
    }
    m_awaited.erase(awaited);
    // Nothing may cover the question that saving asks.
    if (answer.job == SetupJob::Save) {
        m_pages->setEnabled(true);
        m_awaited.clear();
    }
    // Many accounts may not list indexes, and the name can still be typed.
    if (answer.job == SetupJob::ListIndexes && std::holds_alternative<SetupFailure>(answer.result)) {
        return;
    }
    if (const auto *layout = std::get_if<ImportedLayout>(&answer.result)) {
        answer.job == SetupJob::ReadPasted ? m_tables->offerLayout(*layout) : m_search->offerLayout(*layout);
    }
    std::visit([this](const auto &result) { take(result); }, answer.result);
}

void SetupDialog::take(const SetupFailure &failure)
{
    if (failure.loginRefused && mistakeOnPage().isEmpty() && step() <= SetupStep::Tables) {
        showStep(SetupStep::Connect);
        auto *password = findChild<QLineEdit *>(QStringLiteral("mysqlPassword"));
        password->setFocus();
        password->selectAll();
    }
    m_notice->setText(failure.message, failure.needsPlainText ? Tone::Warning : Tone::Critical);
    if (failure.needsPlainText) {
        m_notice->addButton(tr("Connect without TLS"), [this] { connectWith(TlsMode::Off); });
    }
    if (failure.needsAuthority) {
        m_notice->addButton(tr("Choose the CA file…"), [this] { chooseAuthority(); });
    }
    if (!failure.fingerprint.isEmpty()) {
        m_notice->addButton(tr("Pin this certificate"), [this, fingerprint = failure.fingerprint] {
            m_draft.mysql.tlsFingerprint = fingerprint;
            connectWith(TlsMode::Pinned);
        });
    }
}

void SetupDialog::connectWith(TlsMode tls)
{
    m_draft.mysql.tls = tls;
    showStep(step()); // Also gives the page the focus, which the notice's button loses as it goes.
    request(SetupJob::Connect);
}

void SetupDialog::take(const ServerOutline &server)
{
    m_isConnected = true;
    if (step() == SetupStep::Connect) {
        showStep(SetupStep::Tables);
    }
    if (server.databases.isEmpty()) {
        m_notice->setText(tr("Connected to %1, but this account can see no database. It needs SELECT on the tables to "
                             "watch.")
                              .arg(server.description),
                          Tone::Warning);
    } else {
        m_notice->setText(tr("Connected to %1. Choose the database.").arg(server.description), Tone::Good);
    }
    m_tables->setDatabases(server.databases);
}

void SetupDialog::take(const SchemaOutline &schema)
{
    if (schema.empty()) {
        m_notice->setText(tr("This account can see no table in %1.").arg(m_draft.mysql.database), Tone::Warning);
    } else {
        m_notice->setText(tr("Pick the primary table, and JoinWatch proposes its joins."));
    }
    m_tables->setSchema(schema);
}

void SetupDialog::take(const std::vector<JoinFacts> &facts)
{
    const std::vector<Role> ticked = chosenRoles(m_draft.joins);
    m_tables->setFacts(facts);
    if (chosenRoles(m_draft.joins) != ticked) { // By the samples.
        m_awaited.erase(SetupJob::LearnFields);
        m_awaited.erase(SetupJob::Check);
        m_search->setFields({});
    }
    for (std::size_t index = 0; index < facts.size(); ++index) {
        const JoinChoice &join = m_draft.joins[index];
        if (join.chosen && !facts[index].problem.isEmpty()) {
            const bool isUnfinished = join.role.table.isEmpty() || (index > 0 && join.role.foreignKey.isEmpty());
            m_notice->setText(isUnfinished ? tr("Give the new join its table and its foreign key, or untick it.")
                                           : facts[index].problem,
                              Tone::Warning);
            return;
        }
    }
    m_notice->setText(facts.size() > 1
                          ? tr("Tick only the joins that the sync really makes: each one adds triggered writes.")
                          : tr("No foreign key or column name suggests a join. Add any that the sync makes."));
}

void SetupDialog::take(const IndexList &indexes)
{
    m_search->setIndexes(indexes.names);
}

void SetupDialog::take(const LearnedFields &fields)
{
    m_search->setFields(fields);
    if (step() == SetupStep::Search) {
        m_notice->setText(fields.obstacle.isEmpty()
                              ? tr("JoinWatch learns these again each time. Name a field only where it is wrong.")
                              : fields.obstacle,
                          fields.obstacle.isEmpty() ? Tone::Neutral : Tone::Warning);
    }
}

void SetupDialog::take(const ApplicationList &applications)
{
    m_search->setApplications(applications.names);
    if (applications.names.isEmpty()) {
        m_notice->setText(tr("This account has no application in %1.").arg(m_draft.alibaba.region), Tone::Warning);
    } else {
        m_notice->setText(
            tr("Applications found: %1. Pick one, and import its layout.").arg(applications.names.size()));
    }
}

void SetupDialog::take(const ImportedLayout &layout)
{
    m_notice->setText(tr("Read the layout through. The pipeline changes only when you use it."),
                      layout.notes.isEmpty() ? Tone::Neutral : Tone::Warning);
}

void SetupDialog::take(const Findings &findings)
{
    m_check->setFindings(findings);
    const Finding::Level worst = worstOf(findings);
    m_notice->setText(summaryOf(findings), worst == Finding::Level::Note ? Tone::Good : toneOf(worst));
}

void SetupDialog::take(const SaveQuestion &question)
{
    m_notice->setText(question.text, Tone::Warning);
    m_notice->addButton(tr("Save as…"), [this] { chooseFile([this] { request(SetupJob::Save); }); });
    m_notice->addButton(tr("Replace"), [this] { request(SetupJob::Save, true); });
}

void SetupDialog::take(const SavedPipeline &pipeline)
{
    emit saved(pipeline.path);
    accept();
}

} // namespace joinwatch
