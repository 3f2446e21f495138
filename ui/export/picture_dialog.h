#pragma once

#include "ui/export/picture.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QSpinBox;

namespace joinwatch {

/// Chooses what a picture shows and how, beside a preview.
class PictureDialog : public QDialog
{
    Q_OBJECT

public:
    PictureDialog(PictureSubject subject, PictureOptions options, QWidget *parent);

signals:
    void copyRequested(const joinwatch::PictureOptions &options);
    void saveRequested(const joinwatch::PictureOptions &options, const QString &extension);

private:
    PictureOptions options() const;
    void fitSizeToContent();
    void showPreview();

    PictureSubject m_subject;
    PictureOptions m_options;
    QComboBox *m_content;
    QComboBox *m_format;
    QSpinBox *m_width;
    QSpinBox *m_height;
    QSpinBox *m_scale;
    QComboBox *m_theme;
    QCheckBox *m_masked;
    QLabel *m_preview;
};

} // namespace joinwatch
