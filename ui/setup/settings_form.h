#pragma once

#include "ui/theme/panel.h"

#include <QMap>

#include <functional>
#include <optional>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;

namespace joinwatch {

/// A card of labelled fields. Each writes to its value when the user edits it, and at no other time.
/// The values must outlive the form.
class SettingsForm : public Panel
{
    Q_OBJECT

public:
    explicit SettingsForm(const QString &title, QWidget *parent = nullptr);

    /// `write` throws Error for a text that it cannot take.
    QLineEdit *addField(const QString &label, const QString &hint, const std::function<QString()> &read,
                        const std::function<void(const QString &)> &write);
    QLineEdit *addText(const QString &label, QString &value, const QString &hint = {});
    QLineEdit *addSecret(const QString &label, QString &value, const QString &hint = {});
    void addFile(const QString &label, QString &path, const QString &hint = {});
    /// A positive number, shown in multiples of `unit`.
    void addNumber(const QString &label, double &value, double unit = 1);
    void addNumber(const QString &label, std::optional<double> &value, const QString &hint);
    QComboBox *addChoice(const QString &label, const QStringList &choices, const std::function<int()> &read,
                         const std::function<void(int)> &write);
    QCheckBox *addSwitch(const QString &text, bool &value);
    void addRow(const QString &label, QWidget *field, QWidget *button = nullptr);
    /// With its label.
    void setFieldVisible(const QWidget *field, bool isVisible);
    void addNote(const QString &text);

    /// Calls `show` now, and on each refresh().
    void onRefresh(const std::function<void()> &show);
    /// Shows the values again, after something else has changed them.
    void refresh();
    /// The first field whose text could not be taken, and why. Empty if there is none.
    QString mistake() const { return m_mistakes.isEmpty() ? QString() : m_mistakes.first(); }

signals:
    void edited();
    void editingFinished();

private:
    QLineEdit *newField(const QString &label, const QString &hint, const std::function<QString()> &read,
                        const std::function<void(const QString &)> &write);

    QFormLayout *m_layout;
    std::vector<std::function<void()>> m_refreshers;
    QMap<QString, QString> m_mistakes; ///< By label.
};

/// The switch for TypedSecrets::keepInKeychain, or what happens instead where there is no keychain.
void addKeychainSwitch(SettingsForm &form, bool &keep, bool hasKeychain);

} // namespace joinwatch
