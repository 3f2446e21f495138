#include "tests/fuzz/sample_log.h"

using namespace joinwatch;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const Batch batch = test::readSampleLog(Bytes(reinterpret_cast<const char *>(data), size));
    for (const LoggedTransaction &transaction : batch.transactions) {
        transaction.gtid.text(transaction.gtidTag.of(batch.texts));
        for (ByteReader steps(transaction.steps.of(batch.steps)); !steps.atEnd();) {
            for (const Value &value : keyParts(takeStep(steps).key)) {
                value.sqlLiteral();
            }
        }
    }
    return 0;
}
