#pragma once

#include "models/views/overview.h"
#include "ui/window/window_actions.h"

#include <QMainWindow>

#include <functional>

namespace joinwatch {

class Exporter;
class Notice;
class OverviewView;
class StatusLine;

/// The overview with its menus and exports.
class OverviewPage : public QMainWindow
{
    Q_OBJECT

public:
    /// Judges every pipeline anew, for an export.
    using Source = std::function<Overview(Masking)>;

    explicit OverviewPage(Source source, QWidget *parent = nullptr);

    const SharedActions &sharedActions() const { return m_actions; }
    void setOverview(const Overview &overview);
    /// Good and neutral ones pass; another stays until it is dismissed.
    void showMessage(const QString &text, Tone tone);

signals:
    void chosen(const QString &id);
    void stopWatchingRequested(const QString &id);

private:
    void connectExports();

    Source m_source;
    OverviewActions m_actions;
    OverviewView *m_view;
    Notice *m_notice;
    StatusLine *m_statusLine;
    Exporter *m_exporter;
};

} // namespace joinwatch
