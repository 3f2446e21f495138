#pragma once

#include "app/search/compare/identity.h"

#include <absl/container/flat_hash_set.h>

#include <array>

namespace joinwatch::verify {

/// The documents that have been seen, in 10 to 20 bytes each. It keeps 64-bit hashes: among a hundred million
/// documents, the chance that a missing one is taken for another is five in a million million.
class NameSet
{
public:
    bool contains(quint64 hash) const { return m_parts[hash % m_parts.size()].contains(hash); }

    /// Whether it is new.
    bool insert(const compare::Name &name)
    {
        const quint64 hash = hashOf(name);
        return m_parts[hash % m_parts.size()].insert(hash).second;
    }

    /// Not qHash, which on some processors has only 32 good bits.
    static quint64 hashOf(const compare::Name &name)
    {
        quint64 hash = 0;
        for (const QString &part : name) {
            const std::string_view bytes(reinterpret_cast<const char *>(part.constData()), part.size() * sizeof(QChar));
            hash = absl::HashOf(hash, bytes);
        }
        return hash;
    }

private:
    /// They grow one at a time, so that no copy of the whole is ever held.
    std::array<absl::flat_hash_set<quint64>, 64> m_parts;
};

} // namespace joinwatch::verify
