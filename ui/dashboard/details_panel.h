#pragma once

#include "models/core/time.h"
#include "models/views/details.h"
#include "ui/theme/panel.h"

class QStackedLayout;
class QTabBar;

namespace joinwatch {

/// Who did it: tables, hot keys, transactions and events of the range.
class DetailsPanel : public Panel
{
    Q_OBJECT

public:
    explicit DetailsPanel(QWidget *parent = nullptr);

    void setScene(const Scene &scene);
    DetailKind current() const;
    void setCurrent(DetailKind kind);
    int heightForRows(int rows) const;

signals:
    /// It needs setScene() again.
    void outdated();
    void momentChosen(joinwatch::Time time);

private:
    QTabBar *m_tabs;
    QStackedLayout *m_views;
};

} // namespace joinwatch
