#include "ui/export/picture_dialog.h"

#include "models/views/plots.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <QTimer>

namespace joinwatch {

PictureDialog::PictureDialog(PictureSubject subject, PictureOptions options, QWidget *parent)
    : QDialog(parent)
    , m_subject(std::move(subject))
    , m_options(std::move(options))
    , m_content(new QComboBox)
    , m_format(new QComboBox)
    , m_width(new QSpinBox)
    , m_height(new QSpinBox)
    , m_scale(new QSpinBox)
    , m_theme(new QComboBox)
    , m_masked(new QCheckBox(tr("&Mask keys, accounts and SQL literals")))
    , m_preview(new QLabel)
{
    setWindowTitle(tr("Export a picture"));
    m_content->addItem(tr("The dashboard"));
    for (const PlotKind kind : plotKinds) {
        m_content->addItem(nameOf(kind));
    }
    m_format->addItems(canWriteSvg ? QStringList{"PNG", "SVG", "PDF"} : QStringList{"PNG", "PDF"});
    m_scale->setRange(1, PictureOptions::largestScale);
    m_scale->setSuffix("×");
    m_scale->setValue(m_options.scale);
    m_theme->addItems({tr("As the window"), tr("Light"), tr("Dark")});
    m_masked->setChecked(m_options.masked);
    m_preview->setFixedSize(560, 315);
    m_preview->setAlignment(Qt::AlignCenter);
    m_preview->setFrameShape(QFrame::StyledPanel);
    m_preview->setAccessibleName(tr("Preview"));

    auto *form = new QFormLayout;
    form->addRow(tr("S&how"), m_content);
    form->addRow(tr("&Format"), m_format);
    form->addRow(tr("&Width"), m_width);
    form->addRow(tr("H&eight"), m_height);
    form->addRow(tr("Sc&ale"), m_scale);
    form->addRow(tr("&Theme"), m_theme);
    form->addRow(m_masked);
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton *copy = buttons->addButton(tr("&Copy"), QDialogButtonBox::AcceptRole);
    QPushButton *save = buttons->addButton(tr("&Save…"), QDialogButtonBox::AcceptRole);
    auto *layout = new QGridLayout(this);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->setSpacing(14);
    layout->addWidget(m_preview, 0, 0);
    layout->addLayout(form, 0, 1);
    layout->addWidget(buttons, 1, 0, 1, 2);
    form->setSpacing(8);
    form->setRowVisible(m_content, m_subject.hasCharts);
    save->setDefault(true);

    auto *previewTimer = new QTimer(this);
    previewTimer->setSingleShot(true);
    previewTimer->setInterval(100);
    const auto previewSoon = [previewTimer] {
        previewTimer->start();
    };
    connect(previewTimer, &QTimer::timeout, this, &PictureDialog::showPreview);
    connect(m_content, &QComboBox::currentIndexChanged, this, &PictureDialog::fitSizeToContent);
    connect(m_content, &QComboBox::currentIndexChanged, this, previewSoon);
    connect(m_theme, &QComboBox::currentIndexChanged, this, previewSoon);
    connect(m_width, &QSpinBox::valueChanged, this, previewSoon);
    connect(m_height, &QSpinBox::valueChanged, this, previewSoon);
    connect(m_masked, &QCheckBox::toggled, this, previewSoon);
    connect(m_format, &QComboBox::currentIndexChanged, this, [this](int index) { m_scale->setEnabled(index == 0); });
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(copy, &QPushButton::clicked, this, [this] { emit copyRequested(this->options()); });
    connect(save, &QPushButton::clicked, this,
            [this] { emit saveRequested(this->options(), m_format->currentText().toLower()); });
    fitSizeToContent();
}

PictureOptions PictureDialog::options() const
{
    PictureOptions chosen = m_options;
    if (m_content->currentIndex() > 0) {
        chosen.chart = plotKinds.at(m_content->currentIndex() - 1);
    }
    chosen.size = {m_width->value(), m_height->value()};
    chosen.scale = m_scale->value();
    chosen.theme = static_cast<ThemeChoice>(m_theme->currentIndex());
    chosen.masked = m_masked->isChecked();
    return chosen;
}

void PictureDialog::fitSizeToContent()
{
    const bool isChart = m_content->currentIndex() > 0;
    const QSize smallest = isChart ? PictureOptions::smallestChart : PictureOptions::smallestDashboard;
    const QSize usual = isChart ? QSize(1200, 420) : m_options.size;
    m_width->setRange(smallest.width(), PictureOptions::largest.width());
    m_height->setRange(smallest.height(), PictureOptions::largest.height());
    m_width->setValue(usual.width());
    m_height->setValue(usual.height());
}

void PictureDialog::showPreview()
{
    PictureOptions preview = options();
    preview.scale = 1;
    const QSize room = m_preview->contentsRect().size() * devicePixelRatio();
    QImage image = renderImage(m_subject, preview).scaled(room, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    image.setDevicePixelRatio(devicePixelRatio());
    m_preview->setPixmap(QPixmap::fromImage(image));
}

} // namespace joinwatch
