#pragma once

#include <QDialog>

namespace joinwatch {

/// Asks for the secret of one account.
class PasswordPrompt : public QDialog
{
    Q_OBJECT

public:
    enum class Kind { Password, AccessKey };

    PasswordPrompt(const QString &account, Kind kind, bool hasKeychain, QWidget *parent = nullptr);

signals:
    /// The secret is in the form that Secrets keeps.
    void entered(const QString &secret, bool keepInKeychain);

private:
    QString m_accessKeyId;
    QString m_secret;
    bool m_keepInKeychain;
};

} // namespace joinwatch
