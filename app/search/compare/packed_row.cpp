#include "app/search/compare/packed_row.h"

#include "app/binlog/byte_reader.h"

#include <QtEndian>

namespace joinwatch::compare {
namespace {

using TextOffset = quint32;

size_t packedSizeOf(std::string_view text)
{
    return text.data() == nullptr ? 0 : text.size() + 1;
}

} // namespace

PackedRow::PackedRow(Selects::Texts texts)
{
    size_t next = (texts.size() + 1) * sizeof(TextOffset);
    size_t size = next;
    for (const std::string_view text : texts) {
        size += packedSizeOf(text);
    }
    m_bytes.resize(size);
    for (size_t position = 0; position < texts.size(); ++position) {
        qToUnaligned(static_cast<TextOffset>(next), &m_bytes[position * sizeof(TextOffset)]);
        std::ranges::copy(texts[position], m_bytes.data() + next);
        next += packedSizeOf(texts[position]);
    }
    qToUnaligned(static_cast<TextOffset>(next), &m_bytes[texts.size() * sizeof(TextOffset)]);
}

std::string_view PackedRow::operator[](int position) const
{
    const auto begin = qFromUnaligned<TextOffset>(&m_bytes[position * sizeof(TextOffset)]);
    const auto end = qFromUnaligned<TextOffset>(&m_bytes[(position + 1) * sizeof(TextOffset)]);
    return begin == end ? std::string_view() : std::string_view(&m_bytes[begin], end - begin - 1);
}

Key PackedRow::keyAt(const std::vector<int> &positions) const
{
    Key key;
    for (const int position : positions) {
        const std::string_view text = (*this)[position];
        if (text.data() == nullptr) {
            return {};
        }
        key.append(fromUtf8(text));
    }
    return key;
}

} // namespace joinwatch::compare
