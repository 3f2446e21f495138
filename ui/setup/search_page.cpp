#include "ui/setup/search_page.h"

#include "models/pipeline/filter.h"
#include "ui/setup/list_panel.h"
#include "ui/setup/settings_form.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace joinwatch {
namespace {

QString importPreview(const ImportedLayout &layout)
{
    const JoinChoices joins = choicesOf(layout.pipeline.roles);
    QStringList lines{SearchPage::tr("Database: %1").arg(layout.pipeline.mysql.database)};
    for (int index = 0; index < std::ssize(joins); ++index) {
        const Role &role = joins[index].role;
        lines.append(index == 0 ? SearchPage::tr("Primary table: %1").arg(role.table)
                                : SearchPage::tr("Joined: %1, on %2").arg(role.table, joinColumnsText(joins, index)));
        if (!role.filter.empty()) {
            lines.append("    " + SearchPage::tr("Filter: %1").arg(writeFilter(role.filter)));
        }
        if (!role.columns.isEmpty()) {
            lines.append("    " + SearchPage::tr("Synced columns: %1").arg(role.columns.join(u", ")));
        }
    }
    return (QStringList{lines.join(u'\n')} + layout.notes).join(u"\n\n");
}

} // namespace

SearchPage::SearchPage(SetupDraft &draft, QWidget *parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_application(new QComboBox)
    , m_preview(new QPlainTextEdit)
    , m_take(newSideButton(tr("Use this layout")))
    , m_openSearch(newOpenSearchForm())
    , m_alibaba(newAlibabaForm())
    , m_import(newImportPanel())
{
    auto *kind = new SettingsForm({});
    kind->addChoice(
        tr("Search side"), {tr("None"), tr("OpenSearch (opensearch.org)"), tr("Alibaba Cloud OpenSearch")},
        [this] { return m_draft.searchKind ? static_cast<int>(*m_draft.searchKind) + 1 : 0; },
        [this](int index) {
            m_draft.setSearchKind(index == 0 ? std::nullopt : std::optional(static_cast<SearchKind>(index - 1)));
            showKind();
        });
    kind->addNote(tr("Optional. With it, JoinWatch also shows the writes that arrive and how stale search really is."));
    kind->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);

    auto *below = new QHBoxLayout;
    for (QWidget *panel : QList<QWidget *>{m_openSearch, m_alibaba, m_import}) {
        below->addWidget(panel, 1);
    }
    below->addSpacerItem(new QSpacerItem(0, 0, QSizePolicy::Fixed, QSizePolicy::Expanding));
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(panelGap);
    layout->addWidget(kind);
    layout->addLayout(below, 1);
    connect(m_alibaba, &SettingsForm::edited, this, &SearchPage::withdrawOffer);
    showKind();
}

SettingsForm *SearchPage::newOpenSearchForm()
{
    SearchSettings &search = m_draft.openSearch;
    auto *form = new SettingsForm(tr("OpenSearch"));
    form->addText(tr("URL"), search.url, QStringLiteral("https://search.example.com:9200"));
    form->addText(tr("Index or alias"), search.index);
    form->addText(tr("User"), search.user, tr("Empty if it has no login"));
    form->addSecret(tr("Password"), m_draft.secrets.searchPassword, tr("Never written to the pipeline"));
    form->addText(tr("Password variable"), search.passwordEnv, tr("Its name in the environment"));
    form->addFile(tr("CA certificate"), search.tlsCa, tr("The system's"));
    form->addText(tr("Pinned fingerprint"), search.tlsFingerprint, tr("SHA-256"));
    addKeychainSwitch(*form, m_draft.secrets.keepInKeychain, m_draft.hasKeychain);
    form->addSwitch(tr("Measure freshness, with a few small searches each second"), search.probe);
    return form;
}

SettingsForm *SearchPage::newAlibabaForm()
{
    SearchSettings &search = m_draft.alibaba;
    auto *form = new SettingsForm(tr("Alibaba Cloud OpenSearch"));
    form->addText(tr("Region"), search.region, QStringLiteral("cn-hangzhou"));
    form->addText(tr("Profile"), search.profile, tr("Optional: in ~/.aliyun/config.json"));
    form->addText(tr("AccessKey id"), m_draft.secrets.accessKeyId, tr("Only without a profile or variables"));
    form->addSecret(tr("AccessKey secret"), m_draft.secrets.accessKeySecret, tr("Never written to the pipeline"));
    form->addText(tr("Endpoint"), search.endpoint, tr("Optional: replaces the public hosts"));

    m_application->setEditable(true);
    m_application->setInsertPolicy(QComboBox::NoInsert);
    m_application->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_application->setEditText(search.app);
    connect(m_application, &QComboBox::editTextChanged, this, [this](const QString &name) {
        m_draft.alibaba.app = name.trimmed();
        withdrawOffer();
        emit edited();
    });
    QPushButton *list = newSideButton(tr("List"));
    connect(list, &QPushButton::clicked, this, [this] { emit jobWanted(SetupJob::ListApplications); });
    form->addRow(tr("Application"), m_application, list);
    addKeychainSwitch(*form, m_draft.secrets.keepInKeychain, m_draft.hasKeychain);
    form->addSwitch(tr("Measure freshness by searching, which spends quota"), search.probe);
    return form;
}

QWidget *SearchPage::newImportPanel()
{
    m_preview->setAccessibleName(tr("Imported layout"));
    m_preview->setReadOnly(true);
    m_preview->setTabChangesFocus(true);
    m_preview->setFrameShape(QFrame::NoFrame);
    m_preview->setPlaceholderText(tr("The application knows its tables, joins and filters. Import shows them here, and "
                                     "changes nothing until you confirm."));
    m_take->setEnabled(false);
    connect(m_take, &QPushButton::clicked, this, &SearchPage::takeLayout);
    QPushButton *fetch = newSideButton(tr("Import"));
    connect(fetch, &QPushButton::clicked, this, [this] { emit jobWanted(SetupJob::Import); });

    QWidget *panel = newListPanel(tr("Join layout"), fetch, {m_preview});
    panel->layout()->addWidget(m_take);
    return panel;
}

void SearchPage::showKind()
{
    m_openSearch->setVisible(m_draft.searchKind == SearchKind::OpenSearch);
    m_alibaba->setVisible(m_draft.searchKind == SearchKind::Alibaba);
    m_import->setVisible(m_draft.searchKind == SearchKind::Alibaba);
}

void SearchPage::setApplications(const QStringList &names)
{
    const QString typed = m_draft.alibaba.app;
    m_application->clear();
    m_application->addItems(names);
    m_application->setEditText(typed.isEmpty() ? names.value(0) : typed);
}

void SearchPage::offerLayout(const ImportedLayout &layout)
{
    m_offered = layout.pipeline;
    m_preview->setPlainText(importPreview(layout));
    m_take->setText(m_draft.joins.empty() ? tr("Use this layout") : tr("Replace the tables with this layout"));
    m_take->setEnabled(true);
}

void SearchPage::withdrawOffer()
{
    m_offered.reset();
    m_preview->clear();
    m_take->setEnabled(false);
}

void SearchPage::takeLayout()
{
    m_draft.joins = choicesOf(m_offered->roles);
    m_draft.mysql.database = m_offered->mysql.database;
    if (m_draft.name.isEmpty()) {
        m_draft.name = m_offered->name;
    }
    m_take->setEnabled(false);
    emit edited();
    emit layoutTaken();
}

} // namespace joinwatch
