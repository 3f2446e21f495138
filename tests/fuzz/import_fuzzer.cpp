#include "models/core/error.h"
#include "models/pipeline/pipeline_file.h"
#include "tests/support/sample_catalog.h"

using namespace joinwatch;

/// Any text is refused with an Error, or gives a file that reads back with as many tables.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ImportedLayout layout;
    try {
        layout = test::importSample(QByteArray(reinterpret_cast<const char *>(data), static_cast<qsizetype>(size)));
    } catch (const Error &) {
        return 0;
    }
    if (parsePipeline(fileOf(layout), {}).roles.size() != layout.pipeline.roles.size()) {
        std::abort();
    }
    return 0;
}
