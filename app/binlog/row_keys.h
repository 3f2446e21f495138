#pragma once

#include "app/binlog/byte_reader.h"

#include <absl/container/inlined_vector.h>

#include <optional>
#include <string>

namespace joinwatch {

enum class Passes : quint8 { No, Yes, Unknown };

/// What joins one image of a row to other rows.
struct RowKeys
{
    /// Empty for NULL, and unset where the image lacks it.
    using Key = std::optional<Bytes>;

    Passes passes = Passes::No;
    /// If it may pass: its own key, then its foreign key for each of JoinPlan::childrenOf(). A primary row's own is
    /// empty.
    absl::InlinedVector<Key, 8> keys;
};

/// The payload of a Step::Kind::Row.
struct Relinking
{
    bool staysIn = false; ///< It passes the filter afterwards if it did before, even where that is not known.
    RowKeys before;
    RowKeys after;

    static Relinking unpack(Bytes packed);
};

/// Packs a Relinking: the before image, then the after image, each followed by its keys.
class RelinkingWriter
{
public:
    void begin(bool staysIn) { m_packed.assign(1, static_cast<char>(staysIn)); }
    void beginImage(Passes passes, size_t keyCount);
    void addKey(RowKeys::Key key);
    Bytes packed() const { return m_packed; }

private:
    std::string m_packed;
};

} // namespace joinwatch
