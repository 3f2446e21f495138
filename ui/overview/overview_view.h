#pragma once

#include <QWidget>

class QBoxLayout;

namespace joinwatch {

class LineLabel;
class Overview;
class OverviewTable;

/// Draws an Overview. The window and exported pictures both use it, and add their own controls and footer.
class OverviewView : public QWidget
{
    Q_OBJECT

public:
    explicit OverviewView(QWidget *parent = nullptr);

    void setOverview(const Overview &overview);
    /// Asks for the height in which none of the present rows is out of sight.
    void showAllRows();
    void addToHeader(QWidget *widget);
    void addBelowHeader(QWidget *widget);

    OverviewTable *table() const { return m_table; }

private:
    QBoxLayout *m_layout;
    QBoxLayout *m_header;
    LineLabel *m_tally;
    OverviewTable *m_table;
};

} // namespace joinwatch
