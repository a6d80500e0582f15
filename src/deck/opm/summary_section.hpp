#pragma once

#include "deck/opm/source.hpp"
#include "model/requests.hpp"

namespace porograph::deck {

/// Reads the data of a SUMMARY keyword, whose shape follows from its first letter.
SummaryRequest read_summary_request(const std::string& keyword, Source& source);

}  // namespace porograph::deck
