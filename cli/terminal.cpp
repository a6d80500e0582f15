#include "terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <mutex>

#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace porograph::cli {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<bool> line_shown = false;

void on_signal(int number) {
  interrupted = true;
  std::signal(number, SIG_DFL);
}

void show_progress(std::string_view stage, double fraction) {
  if (interrupted) throw Interrupted();
  static const bool terminal = isatty(STDERR_FILENO) != 0;
  if (!terminal) return;
  if (fraction >= 1.0) return clear_progress();

  static std::mutex mutex;
  static Stopwatch since_drawn;
  const std::lock_guard lock(mutex);
  if (line_shown && since_drawn.seconds() < 0.1) return;
  since_drawn = {};
  constexpr int width = 30;
  const int filled = std::clamp(static_cast<int>(fraction * width), 0, width);
  fmt::print(stderr, "\r[{:<{}}] {:3.0f}% {}\033[K", std::string(filled, '#'), width,
             100.0 * fraction, stage);
  line_shown = true;
}

}  // namespace

Monitor terminal_monitor() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then fails like a full disk.
  return {show_progress, [](std::string_view message) {
            clear_progress();
            fmt::print(stderr, "warning: {}\n", message);
          }};
}

void clear_progress() {
  if (line_shown.exchange(false)) fmt::print(stderr, "\r\033[K");
}

}  // namespace porograph::cli
