#pragma once

#include "models/analysis/analysis.h"

namespace joinwatch {

/// A stretch of time in which search was late, or lacked changes that it had lost.
struct StalePeriod
{
    enum class End {
        Ongoing,
        Recovered,
        Unseen, ///< Nothing says what came after.
    };

    TimeRange range; ///< From the first change that was late.
    End end = End::Recovered;
    Status status = Status::Warning;
    std::optional<Peak> worstDelay; ///< In seconds. Unset where changes were only lost.
    bool isDelayMeasured = false;
    Peak deepest;   ///< In documents.
    Time tellingAt; ///< The moment at which its cause shows best.
};

/// Those that reach into the analysed range, in time order.
std::vector<StalePeriod> stalePeriodsOf(const Analysis &analysis);

/// The longest of those with the worst status.
std::optional<StalePeriod> worstOf(const std::vector<StalePeriod> &periods);

/// The period up to its telling moment.
Analysis analyseIncident(const Observation &observation, const StalePeriod &period,
                         const QTimeZone &zone = QTimeZone::utc(), Masking masking = Masking::Masked);

/// "From 01:40:07 to 01:52:00, search was up to 11 min behind."
QString describe(const StalePeriod &period, const QTimeZone &zone);

struct Incident
{
    StalePeriod period;
    Diagnosis diagnosis = Diagnosis::StaleForOtherReason;
    std::optional<Suspect> suspect;
};

constexpr std::size_t mostIncidents = 50;

/// The latest `mostIncidents` of the analysed range, in time order.
std::vector<Incident> incidentsOf(const Observation &observation, const Analysis &analysis);
/// The same, for whoever has its stale periods already.
std::vector<Incident> incidentsOf(const Observation &observation, const Analysis &analysis,
                                  const std::vector<StalePeriod> &periods);

/// Of an analysis made while search was stale, which may not have known so yet.
Diagnosis diagnosisOfIncident(const Analysis &analysis);

/// "Fan-out", "Sync stopped"
QString labelOf(Diagnosis diagnosis);

} // namespace joinwatch
