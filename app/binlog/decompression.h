#pragma once

#include "app/binlog/log_event.h"

#include <functional>
#include <memory>
#include <string>

struct ZSTD_DCtx_s;
struct libdeflate_decompressor;

namespace joinwatch {

class Decompressor
{
public:
    Decompressor();

    /// MySQL's compressed transaction. Only one inner event is held at a time, however large the transaction is.
    void forEachInnerEvent(Bytes payload, const std::function<void(const LogEvent &)> &onEvent);
    /// The tail of one of MariaDB's compressed events. Valid until the next call.
    Bytes inflate(Bytes compressed);

private:
    std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s *)> m_zstd;
    std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor *)> m_zlib;
    std::string m_events;
    std::string m_inflated;
};

} // namespace joinwatch
