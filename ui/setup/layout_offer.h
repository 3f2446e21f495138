#pragma once

#include "models/setup/setup_job.h"

#include <QWidget>

class QPlainTextEdit;
class QPushButton;

namespace joinwatch {

/// Shows an imported layout with its notes. The draft takes it only when the user says so.
class LayoutOffer : public QWidget
{
    Q_OBJECT

public:
    LayoutOffer(SetupDraft &draft, const QString &placeholder, QWidget *parent = nullptr);

    void offer(const ImportedLayout &layout);
    void withdraw();

signals:
    void taken();

private:
    SetupDraft &m_draft;
    ImportedLayout m_layout;
    QPlainTextEdit *m_preview;
    QPushButton *m_take;
};

} // namespace joinwatch
