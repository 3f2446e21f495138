#pragma once

#include "models/views/overview.h"

#include <QTimer>
#include <QWidget>

#include <map>

class QStackedLayout;

namespace joinwatch {

class MainWindow;
class OverviewPage;
class StatusNotifier;
struct SharedActions;

/// The one window of all live pipelines. It shows the overview or one dashboard, and notifies the desktop of them all.
/// A pipeline is known by the path of its file.
class PipelinesWindow : public QWidget
{
    Q_OBJECT

public:
    PipelinesWindow();
    ~PipelinesWindow() override;

    /// These replace what was there for the path. The dashboard stays the caller's, who destroys it before the window.
    void add(const QString &path, MainWindow &dashboard);
    void addBroken(const QString &path, const QString &problem);
    void remove(const QString &path);
    QStringList paths() const;

    void showOverview();
    /// A broken pipeline has only its row.
    void showPipeline(const QString &path);
    /// On the page that is showing.
    void showMessage(const QString &text, Tone tone);
    void bringToFront();

    /// The menu entries that the overview has in common with a dashboard.
    const SharedActions &sharedActions() const;

signals:
    /// The row of a broken pipeline was chosen.
    void retryRequested(const QString &path);
    void stopWatchingRequested(const QString &path);
    void closed();

protected:
    void closeEvent(QCloseEvent *event) override;

private:
    struct Entry
    {
        MainWindow *dashboard = nullptr; ///< Null for a broken one.
        PipelineSummary summary;
    };

    void setSummary(const PipelineSummary &summary);
    void showPage(QWidget *page);
    void refresh();
    Overview judgeAll(Masking masking) const;
    MainWindow *shownDashboard() const;

    std::map<QString, Entry> m_entries;
    QStackedLayout *m_pages;
    OverviewPage *m_overview = nullptr;
    StatusNotifier *m_notifier = nullptr;
    QTimer m_refreshTimer;
};

} // namespace joinwatch
