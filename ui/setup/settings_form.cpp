#include "ui/setup/settings_form.h"

#include "models/core/error.h"
#include "models/core/text.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/labels.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include <cmath>

namespace joinwatch {
namespace {

double positiveNumberIn(const QString &text)
{
    // As the dashboard writes numbers, whatever the locale: "1,500" and "0.5".
    const double number = QLocale(QLocale::English).toDouble(text);
    if (!std::isfinite(number) || number <= 0) {
        throw Error(Text::tr("This must be a number above zero, such as 1500 or 2.5."));
    }
    return number;
}

QString numberFieldText(double number)
{
    return QString::number(number, 'f', QLocale::FloatingPointShortest);
}

} // namespace

SettingsForm::SettingsForm(const QString &title, QWidget *parent)
    : Panel(parent)
    , m_layout(new QFormLayout(this))
{
    m_layout->setContentsMargins(panelPadding, panelPadding, panelPadding, panelPadding);
    m_layout->setHorizontalSpacing(panelPadding);
    m_layout->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    setAccessibleName(title);
    if (!title.isEmpty()) {
        auto *heading = new LineLabel(Type::Strong, QPalette::WindowText);
        heading->setText(title);
        m_layout->addRow(heading);
    }
}

QLineEdit *SettingsForm::newField(const QString &label, const QString &hint, const std::function<QString()> &read,
                                  const std::function<void(const QString &)> &write)
{
    auto *field = new QLineEdit;
    field->setPlaceholderText(hint);
    onRefresh([field, read] {
        field->setText(read());
        field->setCursorPosition(0);
    });
    connect(field, &QLineEdit::textEdited, this, [this, field, label, write](const QString &text) {
        try {
            write(field->echoMode() == QLineEdit::Password ? text : text.trimmed());
            m_mistakes.remove(label);
        } catch (const Error &error) {
            m_mistakes.insert(label, tr("%1: %2").arg(label, error.message()));
        }
        emit edited();
    });
    connect(field, &QLineEdit::editingFinished, this, [this, field] {
        if (field->isModified()) {
            field->setModified(false);
            emit editingFinished();
        }
    });
    return field;
}

QLineEdit *SettingsForm::addField(const QString &label, const QString &hint, const std::function<QString()> &read,
                                  const std::function<void(const QString &)> &write)
{
    QLineEdit *field = newField(label, hint, read, write);
    addRow(label, field);
    return field;
}

QLineEdit *SettingsForm::addText(const QString &label, QString &value, const QString &hint)
{
    return addField(label, hint, [&value] { return value; }, [&value](const QString &text) { value = text; });
}

QLineEdit *SettingsForm::addSecret(const QString &label, QString &value, const QString &hint)
{
    QLineEdit *field = addText(label, value, hint);
    field->setEchoMode(QLineEdit::Password);
    return field;
}

void SettingsForm::addFile(const QString &label, QString &path, const QString &hint)
{
    QLineEdit *field = newField(label, hint, [&path] { return path; }, [&path](const QString &text) { path = text; });
    QPushButton *browse = newSideButton(QStringLiteral("…"));
    browse->setAccessibleName(tr("Browse for %1").arg(label));
    browse->setFixedHeight(field->sizeHint().height());
    connect(browse, &QPushButton::clicked, this, [this, field, label] {
        auto *chooser = new QFileDialog(this, label);
        chooser->setAttribute(Qt::WA_DeleteOnClose);
        chooser->setFileMode(QFileDialog::ExistingFile);
        chooser->setFilter(chooser->filter() | QDir::Hidden);
        connect(chooser, &QFileDialog::fileSelected, field, [field](const QString &chosen) {
            field->selectAll();
            field->insert(chosen);
        });
        chooser->open();
    });
    addRow(label, field, browse);
}

void SettingsForm::addNumber(const QString &label, double &value, double unit)
{
    addField(
        label, {}, [&value, unit] { return numberFieldText(value / unit); },
        [&value, unit](const QString &text) { value = positiveNumberIn(text) * unit; });
}

void SettingsForm::addNumber(const QString &label, std::optional<double> &value, const QString &hint)
{
    addField(
        label, hint, [&value] { return value ? numberFieldText(*value) : QString(); },
        [&value](const QString &text) {
            value = text.isEmpty() ? std::nullopt : std::optional(positiveNumberIn(text));
        });
}

QComboBox *SettingsForm::addChoice(const QString &label, const QStringList &choices, const std::function<int()> &read,
                                   const std::function<void(int)> &write)
{
    auto *box = new QComboBox;
    box->addItems(choices);
    onRefresh([box, read] { box->setCurrentIndex(read()); });
    connect(box, &QComboBox::activated, this, [this, write](int index) {
        write(index);
        emit edited();
    });
    addRow(label, box);
    return box;
}

QCheckBox *SettingsForm::addSwitch(const QString &text, bool &value)
{
    auto *box = new QCheckBox(text);
    onRefresh([box, &value] { box->setChecked(value); });
    connect(box, &QCheckBox::clicked, this, [this, &value](bool checked) {
        value = checked;
        emit edited();
    });
    m_layout->addRow(box);
    return box;
}

void SettingsForm::addRow(const QString &label, QWidget *field, QWidget *button)
{
    auto *caption = new QLabel(label);
    caption->setForegroundRole(QPalette::PlaceholderText);
    caption->setBuddy(field);
    field->setAccessibleName(label);
    auto *row = new QHBoxLayout;
    row->setSpacing(cellPadding);
    row->addWidget(field, 1);
    if (button != nullptr) {
        row->addWidget(button);
    }
    m_layout->addRow(caption, row);
}

void SettingsForm::setFieldVisible(const QWidget *field, bool isVisible)
{
    for (QLabel *caption : findChildren<QLabel *>()) {
        if (caption->buddy() == field) {
            m_layout->setRowVisible(caption, isVisible);
        }
    }
}

void SettingsForm::addNote(const QString &text)
{
    QLabel *note = newParagraph(Type::Small, QPalette::PlaceholderText);
    note->setText(text);
    note->setAlignment(Qt::AlignTop);
    m_layout->addRow(note);
}

void SettingsForm::onRefresh(const std::function<void()> &show)
{
    m_refreshers.push_back(show);
    show();
}

void SettingsForm::refresh()
{
    m_mistakes.clear();
    for (const auto &show : m_refreshers) {
        show();
    }
}

void addKeychainSwitch(SettingsForm &form, bool &keep, bool hasKeychain)
{
    if (hasKeychain) {
        form.addSwitch(Text::tr("Keep passwords in the system keychain"), keep);
    } else {
        form.addNote(Text::tr("There is no keychain here, so JoinWatch asks for passwords again each time it starts."));
    }
}

} // namespace joinwatch
