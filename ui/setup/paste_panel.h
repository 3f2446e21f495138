#pragma once

#include "models/setup/setup_job.h"

#include <QWidget>

namespace joinwatch {

class LayoutOffer;

/// Takes a sync's SELECT or configuration as text, and offers the layout that is read from it.
class PastePanel : public QWidget
{
    Q_OBJECT

public:
    explicit PastePanel(SetupDraft &draft, QWidget *parent = nullptr);

    void offer(const ImportedLayout &layout);

signals:
    void edited();
    void readWanted();
    void taken();

private:
    LayoutOffer *m_offer;
};

} // namespace joinwatch
