#include "app/mysql/tls.h"

#include "app/mysql/server_certificate.h"
#include "models/core/text.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <errmsg.h>
#include <mysql.h>

namespace joinwatch {
namespace {

constexpr qsizetype sha1Size = 20;

QString fingerprintOf(const QSslCertificate &certificate)
{
    return QString::fromLatin1(certificate.digest(QCryptographicHash::Sha1).toHex(':').toUpper());
}

QByteArray pinnedDigest(const Login &login)
{
    static const QRegularExpression digits(QStringLiteral("^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$"));
    const QString written = QString(login.tlsFingerprint).remove(u':').remove(u' ');
    if (!digits.match(written).hasMatch()) {
        throw Error(Text::tr("tls = \"pinned\" needs a tls_fingerprint: the SHA-1 or SHA-256 of the server's "
                             "certificate, in hexadecimal."));
    }
    return QByteArray::fromHex(written.toLatin1());
}

TlsError tlsErrorFor(const Login &login, const QSslCertificate &certificate, const QString &reason)
{
    if (certificate.isNull()) {
        return {Text::tr("MySQL at %1 offers no TLS, so no login was sent. Turn TLS on at the server, use an SSH "
                         "tunnel, or set tls = \"off\" if you trust the network.")
                    .arg(login.address()),
                {}};
    }
    const QString fingerprint = fingerprintOf(certificate);
    const QString message =
        login.tls == TlsMode::Pinned
            ? Text::tr("MySQL at %1 shows another certificate than the pinned one, so no login was sent. If it was "
                       "replaced on purpose, set tls_fingerprint = \"%2\".")
                  .arg(login.address(), fingerprint)
            : Text::tr("The certificate of MySQL at %1 cannot be verified (%2), so no login was sent. Set tls_ca to "
                       "its authority's file or, if this is the server's fingerprint, set tls = \"pinned\" and "
                       "tls_fingerprint = \"%3\".")
                  .arg(login.address(), reason, fingerprint);
    return {message, fingerprint};
}

/// Connector/C can check a whole certificate or its SHA-1, and otherwise goes on in plain text. So any other check is
/// made here first, and the certificate that passed it is pinned.
QByteArray sha1ToPin(const Login &login)
{
    const bool isPinned = login.tls == TlsMode::Pinned;
    const QByteArray pinned = isPinned ? pinnedDigest(login) : QByteArray();
    if (pinned.size() == sha1Size) {
        return pinned;
    }
    const auto [certificate, distrust, isForAnotherName] = fetchServerCertificate(login);
    const bool passes = isPinned ? certificate.digest(QCryptographicHash::Sha256) == pinned
                                 : distrust.isEmpty() || login.certificateCheck == CertificateCheck::None;
    if (certificate.isNull() || !passes) {
        throw tlsErrorFor(login, certificate, distrust);
    }
    return certificate.digest(QCryptographicHash::Sha1);
}

TlsError wrongNameError(const Login &login, const QSslCertificate &certificate)
{
    const QStringList names =
        certificate.subjectAlternativeNames().values() + certificate.subjectInfo(QSslCertificate::CommonName);
    const QString fingerprint = fingerprintOf(certificate);
    return {Text::tr("The certificate of MySQL at %1 is for another name (%2), so no login was sent. Connect by that "
                     "name or, if this is the server's fingerprint, set tls = \"pinned\" and tls_fingerprint = \"%3\".")
                .arg(login.address(), names.join(", "), fingerprint),
            fingerprint};
}

void setTlsFile(MYSQL *handle, mysql_option option, const QString &path)
{
    if (path.isEmpty()) {
        return;
    }
    if (!QFileInfo(path).isReadable()) {
        throw Error(Text::tr("The TLS file %1 does not exist or cannot be read.").arg(path));
    }
    mysql_options(handle, option, QFile::encodeName(path).constData());
}

} // namespace

TlsError::TlsError(const QString &message, QString fingerprint)
    : MysqlError(CR_SSL_CONNECTION_ERROR, message)
    , m_fingerprint(std::move(fingerprint))
{}

void configureTls(MYSQL *handle, const Login &login)
{
    const my_bool enforce = login.tls != TlsMode::Off;
    const my_bool verify = login.tls == TlsMode::Verify && login.certificateCheck == CertificateCheck::Identity;
    mysql_options(handle, MYSQL_OPT_SSL_ENFORCE, &enforce);
    mysql_options(handle, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verify);
    if (login.tls == TlsMode::Off) {
        return;
    }
    setTlsFile(handle, MYSQL_OPT_SSL_CERT, login.tlsCert);
    setTlsFile(handle, MYSQL_OPT_SSL_KEY, login.tlsKey);
    if (login.tls == TlsMode::Verify) {
        setTlsFile(handle, MYSQL_OPT_SSL_CA, login.tlsCa);
    }
    // A socket has no network in between, and no address to fetch a certificate from.
    if (!verify && (login.socket.isEmpty() || login.tls == TlsMode::Pinned)) {
        const QByteArray sha1 = login.socket.isEmpty() ? sha1ToPin(login) : pinnedDigest(login);
        mysql_options(handle, MARIADB_OPT_TLS_PEER_FP, sha1.toHex().constData());
    }
}

void throwTlsError(const Login &login, const QString &libraryMessage)
{
    if (login.socket.isEmpty()) {
        const auto [certificate, distrust, isForAnotherName] = fetchServerCertificate(login);
        const QString lowerCase = libraryMessage.toLower();
        const bool blamesCertificate = lowerCase.contains(u"certificate") || lowerCase.contains(u"fingerprint");
        if (blamesCertificate && login.tls == TlsMode::Verify && distrust.isEmpty() && isForAnotherName) {
            throw wrongNameError(login, certificate);
        }
        if (certificate.isNull() || blamesCertificate) {
            throw tlsErrorFor(login, certificate, libraryMessage.section(QStringLiteral(": "), -1));
        }
    }
    throw MysqlError(CR_SSL_CONNECTION_ERROR, Text::tr("MySQL at %1: %2").arg(login.address(), libraryMessage));
}

} // namespace joinwatch
