#pragma once

#include "models/analysis/analysis.h"
#include "models/core/masking.h"

namespace joinwatch {

struct Ticket;

// Each gives UTF-8 that ends in a newline.

QByteArray textReport(const Observation &observation, const Analysis &analysis,
                      const QTimeZone &zone = QTimeZone::utc(), Masking masking = Masking::Masked);
QByteArray jsonReport(const Observation &observation, const Analysis &analysis, Masking masking = Masking::Masked);
/// One row for each second of the analysed range. The cells of a gap are empty.
QByteArray csvReport(const Observation &observation, const Analysis &analysis);
/// The text exposition format. Unknown values are left out.
QByteArray prometheusReport(const Observation &observation, const Analysis &analysis);

QByteArray ticketJson(const Ticket &ticket);

} // namespace joinwatch
