#pragma once

#include <QProcess>
#include <QTemporaryDir>

#include <stdexcept>

namespace joinwatch::test {

/// A throwaway certificate authority, made with the openssl program.
class TestAuthority
{
public:
    TestAuthority() { create("authority", {}); }

    /// Makes <name>'s certificate and key. `altName` is what it is valid for, such as "IP:127.0.0.1".
    void issue(const QString &name, const QString &altName) const
    {
        create(name, {"-CA", certificate(), "-CAkey", key("authority"), "-addext", "subjectAltName=" + altName,
                      "-addext", "basicConstraints=CA:FALSE"});
    }

    QString certificate(const QString &name = "authority") const { return m_folder.filePath(name + ".pem"); }
    QString key(const QString &name) const { return m_folder.filePath(name + ".key"); }

    QStringList serverOptions(const QString &name) const
    {
        return {"--ssl-ca=" + certificate(), "--ssl-cert=" + certificate(name), "--ssl-key=" + key(name)};
    }

    /// As openssl prints it. `digest` is "sha1" or "sha256".
    static QString fingerprint(const QString &path, const QString &digest)
    {
        return openssl({"x509", "-noout", "-fingerprint", '-' + digest, "-in", path}).section('=', 1).trimmed();
    }

private:
    void create(const QString &name, const QStringList &extra) const
    {
        openssl(QStringList{"req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=" + name,
                            "-keyout", key(name), "-out", certificate(name)}
                + extra);
    }

    static QString openssl(const QStringList &arguments)
    {
        QProcess process;
        process.start("openssl", arguments);
        if (!process.waitForFinished(120'000) || process.exitCode() != 0) {
            throw std::runtime_error("openssl failed: " + process.readAllStandardError().toStdString());
        }
        return process.readAllStandardOutput();
    }

    QTemporaryDir m_folder;
};

} // namespace joinwatch::test
