#pragma once

#include "app/binlog/byte_reader.h"

#include <absl/container/flat_hash_set.h>

#include <optional>
#include <string>
#include <vector>

namespace joinwatch {

/// Numbers distinct strings from zero, at about 15 bytes each beyond their text.
class StringPool
{
public:
    StringPool() = default;
    Q_DISABLE_COPY_MOVE(StringPool)

    quint32 size() const { return static_cast<quint32>(m_ends.size() - 1); }
    Bytes operator[](quint32 id) const { return {m_text.data() + m_ends[id], m_ends[id + 1] - m_ends[id]}; }

    std::optional<quint32> find(Bytes text) const
    {
        const auto found = m_ids.find(text);
        return found == m_ids.end() ? std::nullopt : std::optional(*found);
    }

    quint32 add(Bytes text)
    {
        // A batch job visits keys in the order in which the last one did, and then needs no hashing.
        if (m_next < size() && (*this)[m_next] == text) {
            return m_next++;
        }
        const quint32 id = *m_ids.lazy_emplace(text, [&](const auto &construct) {
            m_text.append(text);
            m_ends.push_back(static_cast<quint32>(m_text.size()));
            construct(size() - 1);
        });
        m_next = id + 1;
        return id;
    }

private:
    /// Lets the set hold ids and be searched by text.
    struct ByText
    {
        using is_transparent = void;

        const StringPool *pool;

        Bytes textOf(Bytes text) const { return text; }
        Bytes textOf(quint32 id) const { return (*pool)[id]; }
        size_t operator()(auto key) const { return absl::Hash<Bytes>()(textOf(key)); }
        bool operator()(auto left, auto right) const { return textOf(left) == textOf(right); }
    };

    std::string m_text;
    std::vector<quint32> m_ends{0};
    absl::flat_hash_set<quint32, ByText, ByText> m_ids{0, ByText{this}, ByText{this}};
    quint32 m_next = 0;
};

} // namespace joinwatch
