#pragma once

#include "models/analysis/advice.h"
#include "models/core/masking.h"

namespace joinwatch {

enum class Language { English, Chinese };
enum class Markup { PlainText, Markdown };

/// Chinese in a Chinese locale, else English.
Language localLanguage();

struct TicketStyle
{
    Language language = Language::English;
    Markup markup = Markup::PlainText;
    QTimeZone zone = QTimeZone::utc();
    Masking masking = Masking::Masked;
};

struct Ticket
{
    TicketOption option = TicketOption::None;
    std::optional<double> proposedTps;
    QString title; ///< Always plain text.
    QString text;  ///< Starts with the title.
};

/// Addresses Alibaba Cloud support, or the sync's owner when the search side is opensearch.org.
Ticket draftTicket(const Observation &observation, const Analysis &analysis, const Advice &advice,
                   const TicketStyle &style = {});

} // namespace joinwatch
