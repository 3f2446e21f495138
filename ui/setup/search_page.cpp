#include "ui/setup/search_page.h"

#include "ui/setup/fields_panel.h"
#include "ui/setup/layout_offer.h"
#include "ui/setup/list_panel.h"
#include "ui/setup/name_completer.h"
#include "ui/setup/settings_form.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace joinwatch {

SearchPage::SearchPage(SetupDraft &draft, QWidget *parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_application(new QComboBox)
    , m_offer(
          new LayoutOffer(draft, tr("The application knows its tables, joins and filters. Import shows them here, and "
                                    "changes nothing until you confirm.")))
    , m_fields(new FieldsPanel(draft))
    , m_openSearch(newOpenSearchForm())
    , m_alibaba(newAlibabaForm())
    , m_import(newImportPanel())
{
    auto *kind = new SettingsForm({});
    kind->addChoice(
        tr("Search side"), {tr("None"), tr("OpenSearch or Elasticsearch"), tr("Alibaba Cloud OpenSearch")},
        [this] { return m_draft.searchKind ? static_cast<int>(*m_draft.searchKind) + 1 : 0; },
        [this](int index) {
            m_draft.setSearchKind(index == 0 ? std::nullopt : std::optional(static_cast<SearchKind>(index - 1)));
            showKind();
        });
    kind->addNote(tr("Optional. With it, JoinWatch also shows the writes that arrive and how stale search really is."));
    kind->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);

    auto *below = new QHBoxLayout;
    for (QWidget *panel : QList<QWidget *>{m_openSearch, m_alibaba, m_import, m_fields}) {
        below->addWidget(panel, 1);
    }
    below->addSpacerItem(new QSpacerItem(0, 0, QSizePolicy::Fixed, QSizePolicy::Expanding));
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(panelGap);
    layout->addWidget(kind);
    layout->addLayout(below, 1);
    connect(m_alibaba, &SettingsForm::edited, m_offer, &LayoutOffer::withdraw);
    connect(m_fields, &FieldsPanel::learningWanted, this, [this] { emit jobWanted(SetupJob::LearnFields); });
    showKind();
}

SettingsForm *SearchPage::newOpenSearchForm()
{
    SearchSettings &search = m_draft.openSearch;
    auto *form = new SettingsForm(tr("OpenSearch"));
    form->addText(tr("URL"), search.url, QStringLiteral("https://search.example.com:9200"));
    form->addText(tr("User"), search.user, tr("Empty if it has no login"));
    form->addSecret(tr("Password"), m_draft.secrets.searchPassword, tr("Never written to the pipeline"));
    form->addText(tr("Password variable"), search.passwordEnv, tr("Its name in the environment"));
    form->addText(tr("API key variable"), search.apiKeyEnv, tr("For Elasticsearch, in place of a user"));
    form->addText(tr("AWS region"), search.awsRegion, tr("Signs requests for Amazon, in place of a user"));
    form->addFile(tr("CA certificate"), search.tlsCa, tr("The system's"));
    form->addText(tr("Pinned fingerprint"), search.tlsFingerprint, tr("SHA-256"));
    // After the login, which listing the names takes.
    QLineEdit *index = form->addText(tr("Index or alias"), search.index);
    connect(index, &QLineEdit::textEdited, this, &SearchPage::wantIndexes);
    m_indexCompleter = new NameCompleter(index, [this] { return m_indexes; });
    form->addSwitch(tr("Allow a login over plain HTTP, where others can read it"), search.allowPlainHttp);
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
        m_offer->withdraw();
        emit edited();
    });
    QPushButton *list = newSideButton(tr("List"));
    connect(list, &QPushButton::clicked, this, [this] { emit jobWanted(SetupJob::ListApplications); });
    form->addRow(tr("Application"), m_application, list);
    form->addSwitch(tr("Use the private hosts, from inside the region"), search.vpc);
    addKeychainSwitch(*form, m_draft.secrets.keepInKeychain, m_draft.hasKeychain);
    form->addSwitch(tr("Measure freshness by searching, which spends quota"), search.probe);
    return form;
}

QWidget *SearchPage::newImportPanel()
{
    connect(m_offer, &LayoutOffer::taken, this, [this] {
        setFields({});
        emit edited();
        emit layoutTaken();
    });
    QPushButton *fetch = newSideButton(tr("Import"));
    connect(fetch, &QPushButton::clicked, this, [this] { emit jobWanted(SetupJob::Import); });
    return newListPanel(tr("Join layout"), fetch, {m_offer});
}

void SearchPage::showKind()
{
    m_openSearch->setVisible(m_draft.searchKind == SearchKind::OpenSearch);
    m_alibaba->setVisible(m_draft.searchKind == SearchKind::Alibaba);
    m_import->setVisible(m_draft.searchKind == SearchKind::Alibaba);
    m_fields->setVisible(m_draft.searchKind.has_value());
}

/// Once for each login, so that a wrong password is not tried with every letter.
void SearchPage::wantIndexes()
{
    std::pair login(m_draft.openSearch, m_draft.secrets.searchPassword);
    login.first.index.clear();
    if (std::exchange(m_indexesAskedWith, login) != login) {
        m_indexes.clear();
        emit jobWanted(SetupJob::ListIndexes);
    }
}

void SearchPage::setIndexes(const QStringList &names)
{
    m_indexes = names;
    m_indexCompleter->offer();
}

void SearchPage::setFields(const LearnedFields &fields)
{
    m_fields->setLearned(fields);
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
    m_offer->offer(layout);
}

} // namespace joinwatch
