#include "app/recording/incident_mask.h"

namespace joinwatch {

IncidentMask::IncidentMask(const Observation &observation)
    : m_messages(observation)
{}

void IncidentMask::apply(Update &update)
{
    maskUserData(update);
    maskMessages(update);
}

void IncidentMask::maskUserData(Update &update)
{
    for (KeyLoad &load : update.keys) {
        load.key = m_keys(load.table, load.key);
    }
    for (Transaction &transaction : update.transactions) {
        transaction.statement = maskSql(transaction.statement);
    }
    if (update.openTransactions) {
        for (OpenTransaction &transaction : *update.openTransactions) {
            transaction.statement = maskSql(transaction.statement);
        }
    }
}

void IncidentMask::maskMessages(Update &update) const
{
    const auto mask = [this](QString &message) {
        message = m_messages(message);
    };
    for (Event &event : update.events) {
        std::ranges::for_each(event.cause.arguments, mask);
    }
    for (Coverage &coverage : update.coverage) {
        std::ranges::for_each(coverage.cause.arguments, mask);
    }
    if (update.mysql) {
        mask(update.mysql->server);
        mask(update.mysql->problem);
        std::ranges::for_each(update.mysql->advice, mask);
    }
    if (update.search) {
        mask(update.search->problem);
        mask(update.search->primaryNotMeasured);
        mask(update.search->secondaryNotMeasured);
    }
    if (update.lookBack) {
        std::ranges::for_each(update.lookBack->note.arguments, mask);
    }
}

} // namespace joinwatch
