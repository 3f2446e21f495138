#include "app/mysql/tls.h"

#include "app/mysql/server_certificate.h"
#include "models/core/joining.h"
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

TlsRemedy remedyFor(const Login &login, const ServerCertificate &shown)
{
    using enum TlsRemedy::Kind;
    if (shown.certificate.isNull()) {
        const bool expectsTls = login.tls == TlsMode::Pinned || !login.tlsCa.isEmpty() || !login.tlsCert.isEmpty();
        return {expectsTls ? None : PlainText};
    }
    const QString fingerprint = fingerprintOf(shown.certificate);
    const bool needsName = login.certificateCheck == CertificateCheck::Identity || login.tls == TlsMode::Off;
    if (login.tls == TlsMode::Pinned || (shown.isForAnotherName && needsName)) {
        return {Pin, fingerprint};
    }
    return {shown.distrust.isEmpty() ? Verify : Authority, fingerprint};
}

/// Why a pin may not last, where that is known.
QString pinCaveat(const QSslCertificate &certificate)
{
    if (certificate.isSelfSigned() && certificate.subjectDisplayName() == u"MariaDB Server") {
        return Text::tr("MariaDB makes this certificate anew at each restart, so give it one of its own (ssl_cert).");
    }
    return {};
}

QString refusalText(const Login &login, const ServerCertificate &shown, const TlsRemedy &remedy, const QString &reason)
{
    const QString address = login.address();
    if (remedy.kind == TlsRemedy::Kind::None) {
        return Text::tr("MySQL at %1 offers no TLS, although its certificate was expected, so no login was sent. "
                        "Check that this is the right server, and that TLS is still on there.")
            .arg(address);
    }
    if (remedy.kind == TlsRemedy::Kind::PlainText) {
        return Text::tr("MySQL at %1 offers no TLS, so no login was sent. On a network that you trust, such as a VPC "
                        "or VPN, set tls = \"off\". Otherwise use an SSH tunnel: turning TLS on restarts a cloud "
                        "instance.")
            .arg(address);
    }
    if (login.tls == TlsMode::Pinned) {
        return Text::tr("MySQL at %1 shows another certificate than the pinned one, so no login was sent. If it was "
                        "replaced on purpose, set tls_fingerprint = \"%2\".")
            .arg(address, remedy.fingerprint);
    }
    if (remedy.kind == TlsRemedy::Kind::Pin) {
        const QStringList names = shown.certificate.subjectAlternativeNames().values()
                                  + shown.certificate.subjectInfo(QSslCertificate::CommonName);
        return Text::tr("The certificate of MySQL at %1 cannot be verified: it is for another name (%2). No login was "
                        "sent. If this is the server's fingerprint, set tls = \"pinned\" and tls_fingerprint = \"%3\".")
            .arg(address, names.join(", "), remedy.fingerprint);
    }
    return Text::tr("The certificate of MySQL at %1 cannot be verified (%2), so no login was sent. Set tls_ca to its "
                    "authority's file, which a cloud console offers for download. Its fingerprint is %3, but a pin "
                    "lasts only until it is renewed.")
        .arg(address, reason, remedy.fingerprint);
}

TlsError tlsErrorFor(const Login &login, const ServerCertificate &shown, const QString &reason)
{
    const TlsRemedy remedy = remedyFor(login, shown);
    return {joinSentences({refusalText(login, shown, remedy, reason), pinCaveat(shown.certificate)}), remedy};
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
    const ServerCertificate shown = fetchServerCertificate(login);
    const bool passes = isPinned ? shown.certificate.digest(QCryptographicHash::Sha256) == pinned
                                 : shown.distrust.isEmpty() || login.certificateCheck == CertificateCheck::None;
    if (shown.certificate.isNull() || !passes) {
        throw tlsErrorFor(login, shown, shown.distrust);
    }
    return shown.certificate.digest(QCryptographicHash::Sha1);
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

TlsRemedy findTlsRemedy(const Login &login)
{
    return remedyFor(login, fetchServerCertificate(login));
}

TlsError::TlsError(const QString &message, TlsRemedy remedy)
    : MysqlError(CR_SSL_CONNECTION_ERROR, message)
    , m_remedy(std::move(remedy))
{}

bool needsPlainText(const Error &error)
{
    const auto *tlsError = dynamic_cast<const TlsError *>(&error);
    return tlsError != nullptr && tlsError->remedy().kind == TlsRemedy::Kind::PlainText;
}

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
        const ServerCertificate shown = fetchServerCertificate(login);
        const QString lowerCase = libraryMessage.toLower();
        const bool blamesCertificate = lowerCase.contains(u"certificate") || lowerCase.contains(u"fingerprint");
        if (shown.certificate.isNull() || blamesCertificate) {
            throw tlsErrorFor(login, shown, libraryMessage.section(QStringLiteral(": "), -1));
        }
    }
    throw MysqlError(CR_SSL_CONNECTION_ERROR, Text::tr("MySQL at %1: %2").arg(login.address(), libraryMessage));
}

} // namespace joinwatch
