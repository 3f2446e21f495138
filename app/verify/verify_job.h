#pragma once

#include "models/pipeline/pipeline.h"
#include "models/verify/verification.h"

#include <QObject>

#include <memory>
#include <thread>

namespace joinwatch {

class Secrets;

/// Compares a pipeline's index with MySQL on a thread of its own. No call blocks, and destruction stops it within a
/// second. It ends with one of finished() and failed().
class VerifyJob : public QObject
{
    Q_OBJECT

public:
    /// Starts at once. Its signals are sent from the event loop, so there is time to connect them.
    VerifyJob(const Pipeline &pipeline, const VerifyRequest &request, std::shared_ptr<Secrets> secrets,
              QObject *parent = nullptr);

    /// What has been found so far is still reported.
    void cancel() { m_thread.request_stop(); }

signals:
    void progressed(const joinwatch::VerifyProgress &progress);
    void finished(const joinwatch::Verification &result);
    /// Nothing was compared.
    void failed(const QString &message);

private:
    Verification run(const Pipeline &pipeline, const VerifyRequest &request, Secrets &secrets,
                     const std::stop_token &stop);

    std::jthread m_thread;
};

} // namespace joinwatch
