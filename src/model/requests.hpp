#pragma once

#include <array>
#include <string>
#include <vector>

namespace porograph {

/// One keyword of the SUMMARY section. No names and no numbers means all that there are.
struct SummaryRequest {
  std::string keyword;
  std::vector<std::string> names;         ///< Of wells or groups; may hold * and ?.
  std::vector<int> numbers;               ///< Of regions or aquifers.
  std::vector<std::array<int, 3>> cells;  ///< Counted from 1. For connections, one for each name.
};

/// What the restart file holds at one report date.
struct RestartRequest {
  bool wanted = false;
  bool surface_flows = false;    ///< FLOWS.
  bool reservoir_flows = false;  ///< FLORES.
};

struct OutputRequests {
  std::vector<SummaryRequest> summary;
  std::vector<RestartRequest> restart;  ///< For the start and each period; empty if none is.
};

}  // namespace porograph
