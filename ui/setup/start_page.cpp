#include "ui/setup/start_page.h"

#include "models/views/tool_tip.h"
#include "ui/setup/list_panel.h"
#include "ui/setup/notice.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QDir>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTreeWidget>

namespace joinwatch {
namespace {

constexpr int pathRole = Qt::UserRole;
constexpr int recentIsPipelineRole = Qt::UserRole + 1;

QWidget *newStartCard(const QString &title, const QString &explanation, QPushButton *button)
{
    QLabel *text = newParagraph(Type::Body, QPalette::PlaceholderText);
    text->setText(explanation);
    text->setAlignment(Qt::AlignTop);
    QWidget *card = newListPanel(title, nullptr, {text});
    card->layout()->addWidget(button);
    return card;
}

void fitNameAndPath(QTreeWidget &list, int pathColumn)
{
    list.header()->setSectionResizeMode(0, QHeaderView::Interactive);
    list.header()->resizeSection(0, 200);
    list.header()->setSectionResizeMode(pathColumn, QHeaderView::Stretch);
    list.setTextElideMode(Qt::ElideMiddle);
}

} // namespace

StartPage::StartPage(QWidget *parent)
    : QWidget(parent)
    , m_pipelines(newList(tr("Pipelines folder"), {tr("Name"), tr("File")}))
    , m_pipelinesPanel(newPipelinesPanel())
    , m_recent(newList(tr("Recent"), {tr("Name"), tr("Kind"), tr("File"), tr("Last opened")}))
    , m_noRecent(newParagraph(Type::Body, QPalette::PlaceholderText))
    , m_notice(new Notice)
{
    setWindowTitle(tr("JoinWatch"));
    auto *title = new LineLabel(Type::Figure, QPalette::WindowText);
    title->setText(tr("JoinWatch"));
    QLabel *purpose = newParagraph(Type::Body, QPalette::PlaceholderText);
    purpose->setText(tr("See why search is stale: update rates and join fan-out between MySQL and OpenSearch, against "
                        "the sync's limits."));

    auto *create = new QPushButton(tr("New pipeline…"));
    setAccented(create, true);
    create->setShortcut(QKeySequence::New);
    auto *open = new QPushButton(tr("Open…"));
    open->setShortcut(QKeySequence::Open);
    auto *sample = new QPushButton(tr("Open the sample"));
    for (QPushButton *button : {create, open, sample}) {
        button->setAutoDefault(true); // Outside a dialog, Enter does not press a button otherwise.
    }
    connect(create, &QPushButton::clicked, this, &StartPage::newPipelineRequested);
    connect(open, &QPushButton::clicked, this, &StartPage::openRequested);
    connect(sample, &QPushButton::clicked, this, &StartPage::sampleRequested);

    auto *cards = new QHBoxLayout;
    cards->addWidget(newStartCard(tr("Watch a database"),
                                  tr("Connect, pick the primary table and confirm its joins. JoinWatch only reads."),
                                  create),
                     1);
    cards->addWidget(
        newStartCard(tr("Open a file"), tr("A pipeline to watch, or a recording that a colleague sent."), open), 1);
    cards->addWidget(newStartCard(tr("Look at a sample incident"),
                                  tr("Recorded from JoinWatch's test lab, not from production. It needs no server."),
                                  sample),
                     1);

    constexpr int margin = 28;
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(margin, margin, margin, margin);
    layout->setSpacing(panelGap);
    layout->addWidget(title);
    layout->addWidget(purpose);
    layout->addSpacing(panelGap);
    layout->addLayout(cards);
    layout->addWidget(m_notice);
    layout->addWidget(m_pipelinesPanel, 1);
    layout->addWidget(newRecentPanel(), 1);
    addAction(QString(), Qt::CTRL | Qt::Key_Q, this, &QApplication::closeAllWindows);
    resize(900, 660);
    setPipelines({});
    setRecent({});
}

QWidget *StartPage::newPipelinesPanel()
{
    fitNameAndPath(*m_pipelines, 1);
    connect(m_pipelines, &QTreeWidget::itemActivated, this,
            [this](const QTreeWidgetItem *item) { emit pipelinesRequested({item->data(0, pathRole).toString()}); });
    auto *watchAll = new QPushButton(tr("Watch all"));
    watchAll->setAutoDefault(true);
    connect(watchAll, &QPushButton::clicked, this, [this] {
        QStringList paths;
        for (int row = 0; row < m_pipelines->topLevelItemCount(); ++row) {
            paths << m_pipelines->topLevelItem(row)->data(0, pathRole).toString();
        }
        emit pipelinesRequested(paths);
    });
    return newListPanel(m_pipelines->accessibleName(), watchAll, {m_pipelines});
}

void StartPage::setPipelines(const QStringList &paths)
{
    m_pipelines->clear();
    for (const QString &path : paths) {
        auto *item =
            new QTreeWidgetItem(m_pipelines, {QFileInfo(path).completeBaseName(), QDir::toNativeSeparators(path)});
        item->setData(0, pathRole, path);
    }
    m_pipelinesPanel->setVisible(!paths.isEmpty());
}

QWidget *StartPage::newRecentPanel()
{
    m_noRecent->setText(tr("The pipelines and recordings that you open will be listed here."));
    m_noRecent->setAlignment(Qt::AlignCenter);
    m_noRecent->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
    fitNameAndPath(*m_recent, 2);
    m_recent->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(m_recent, &QTreeWidget::itemActivated, this,
            [this](const QTreeWidgetItem *item) { emit recentRequested(item->data(0, pathRole).toString()); });

    const auto addRecentAction = [this](const QString &text, const QKeySequence &key, auto signal) {
        QAction *action = m_recent->addAction(text, key, this, [this, signal] {
            if (const QTreeWidgetItem *item = m_recent->currentItem()) {
                emit(this->*signal)(item->data(0, pathRole).toString());
            }
        });
        return action;
    };
    addRecentAction(tr("Open"), {}, &StartPage::recentRequested);
    QAction *edit = addRecentAction(tr("Edit…"), Qt::Key_F2, &StartPage::editRequested);
    addRecentAction(tr("Remove from this list"), QKeySequence::Delete, &StartPage::forgetRequested);
    connect(m_recent, &QTreeWidget::currentItemChanged, edit, [edit](const QTreeWidgetItem *item) {
        edit->setEnabled(item != nullptr && item->data(0, recentIsPipelineRole).toBool());
    });
    return newListPanel(tr("Recent"), nullptr, {m_noRecent, m_recent});
}

void StartPage::setRecent(const std::vector<RecentFile> &files)
{
    m_recent->clear();
    for (const RecentFile &file : files) {
        const bool isPipeline = file.kind == RecentFile::Kind::Pipeline;
        const QString path = QDir::toNativeSeparators(file.path);
        auto *item = new QTreeWidgetItem(m_recent, {file.name, isPipeline ? tr("pipeline") : tr("recording"), path,
                                                    file.opened.toLocalTime().toString(u"yyyy-MM-dd HH:mm")});
        item->setData(0, pathRole, file.path);
        item->setData(0, recentIsPipelineRole, isPipeline);
        item->setToolTip(2, plainToolTip(path));
    }
    m_noRecent->setVisible(files.empty());
    m_recent->setVisible(!files.empty());
    if (!files.empty()) {
        m_recent->setCurrentItem(m_recent->topLevelItem(0));
        m_recent->setFocus();
    }
}

void StartPage::showError(const QString &text)
{
    m_notice->setText(text, Tone::Critical);
}

} // namespace joinwatch
