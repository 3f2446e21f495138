#pragma once

#include <QDateTime>
#include <QWidget>

class QLabel;
class QTreeWidget;

namespace joinwatch {

class Notice;

struct RecentFile
{
    enum class Kind { Pipeline, Recording };

    Kind kind = Kind::Pipeline;
    QString name; ///< The pipeline's.
    QString path;
    QDateTime opened;
};

/// What JoinWatch shows when it is started with nothing to open. It works as a window of its own.
class StartPage : public QWidget
{
    Q_OBJECT

public:
    explicit StartPage(QWidget *parent = nullptr);

    /// The files of the pipelines folder. With none, it takes no room.
    void setPipelines(const QStringList &paths);
    /// The latest first.
    void setRecent(const std::vector<RecentFile> &files);
    /// Shows inline why a file could not be opened. An empty text clears it.
    void showError(const QString &text);

signals:
    void newPipelineRequested();
    void openRequested(); ///< The application asks for the file.
    void sampleRequested();
    void pipelinesRequested(const QStringList &paths);
    void recentRequested(const QString &path);
    void editRequested(const QString &path);
    void forgetRequested(const QString &path);

private:
    QWidget *newPipelinesPanel();
    QWidget *newRecentPanel();

    QTreeWidget *m_pipelines;
    QWidget *m_pipelinesPanel;
    QTreeWidget *m_recent;
    QLabel *m_noRecent;
    Notice *m_notice;
};

} // namespace joinwatch
