#include "ui/setup/password_prompt.h"

#include "ui/setup/settings_form.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPushButton>

namespace joinwatch {

PasswordPrompt::PasswordPrompt(const QString &account, Kind kind, bool hasKeychain, QWidget *parent)
    : QDialog(parent)
    , m_keepInKeychain(hasKeychain)
{
    setWindowTitle(tr("Log in"));
    auto *form = new SettingsForm(account);
    if (kind == Kind::AccessKey) {
        form->addText(tr("AccessKey id"), m_accessKeyId);
    }
    form->addSecret(kind == Kind::AccessKey ? tr("AccessKey secret") : tr("Password"), m_secret);
    addKeychainSwitch(*form, m_keepInKeychain, hasKeychain);

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel, this);
    buttons->addButton(tr("Log in"), QDialogButtonBox::AcceptRole)->setDefault(true);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this, kind] {
        emit entered(kind == Kind::AccessKey ? m_accessKeyId + u':' + m_secret : m_secret, m_keepInKeychain);
        accept();
    });

    auto *layout = new QVBoxLayout(this);
    layout->addWidget(form);
    layout->addWidget(buttons);
    setMinimumWidth(480);
    form->findChild<QLineEdit *>()->setFocus();
}

} // namespace joinwatch
