#pragma once

#include "core/monitor.hpp"

namespace porograph::cli {

/// Sends warnings to standard error, with a progress line if that is a terminal. After SIGINT or
/// SIGTERM the next report of progress throws Interrupted; a second signal ends the process.
Monitor terminal_monitor();

/// Wipes the progress line, if there is one.
void clear_progress();

}  // namespace porograph::cli
