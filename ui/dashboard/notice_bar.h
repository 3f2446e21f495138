#pragma once

#include "models/views/captions.h"
#include "ui/theme/panel.h"

class QLabel;
class QProgressBar;
class QPushButton;
class QVBoxLayout;

namespace joinwatch {

/// One notice, with its progress and its button.
class NoticeRow : public QWidget
{
    Q_OBJECT

public:
    NoticeRow();

    void setNotice(const DashboardNotice &notice, bool offersAction);

signals:
    void actedOn(const joinwatch::DashboardNotice &notice);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    DashboardNotice m_notice;
    QLabel *m_text;
    QProgressBar *m_progress;
    QPushButton *m_button;
};

/// The most pressing notice if any is, and the others on request. Hidden when there is none.
class NoticeBar : public Panel
{
    Q_OBJECT

public:
    /// Without buttons, as in a picture, it shows as many notices as it reasonably can.
    explicit NoticeBar(bool hasButtons, QWidget *parent = nullptr);

    void setNotices(std::vector<DashboardNotice> notices);
    /// It unfolds the bar, so a window keeps it elsewhere.
    QWidget *unfoldButton() const;

signals:
    void actedOn(const joinwatch::DashboardNotice &notice);

private:
    void actOn(const DashboardNotice &notice);
    void showNotices();

    bool m_hasButtons;
    std::vector<DashboardNotice> m_notices;
    std::vector<NoticeRow *> m_rows;
    QVBoxLayout *m_rowLayout;
    QPushButton *m_more;
    std::vector<DashboardNotice> m_dismissed; ///< Standing advice that has been read. It stays away.
};

} // namespace joinwatch
