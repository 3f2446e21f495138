#pragma once

#include "tests/lab/mysql_server.h"
#include "tests/lab/opensearch_server.h"
#include "tests/scoreboard/judge/judge.h"

namespace joinwatch::scoreboard {

struct ServedRun
{
    std::vector<Outcome> outcomes;
    double worstLag = 0; ///< How many seconds the servers were ever behind the worlds, and so how exact the truth is.
    int departures = 0;  ///< See ServedShop::departures().
};

/// Plays the scenarios side by side in real time, each watched by the product's whole back end.
ServedRun serve(const std::vector<Scenario> &scenarios, const lab::MysqlServer &mysql,
                const lab::OpenSearchServer &search);

} // namespace joinwatch::scoreboard
