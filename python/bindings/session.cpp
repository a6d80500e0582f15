#include "session.hpp"

#include <chrono>
#include <future>
#include <utility>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"

namespace porograph::python {
namespace {

/// Taking the GIL can mean waiting 5 ms for another thread, so it is taken seldom.
constexpr std::chrono::duration<double> poll_interval(0.1);

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace

Session::Session(int threads, Progress progress)
    : threads_(threads), progress_(std::move(progress)) {}

Monitor Session::monitor() {
  const auto on_progress = [this, clock = Stopwatch()](std::string_view stage, double fraction) {
    if (stopped_) throw Interrupted();
    if (clock.seconds() < next_poll_ && fraction < 1.0) return;
    next_poll_ = clock.seconds() + poll_interval.count();
    call([&] {
      check_signals();
      if (progress_) (*progress_)(text(stage), fraction);
    });
  };
  const auto on_warning = [this](std::string_view message) {
    call([&] { nb::module_::import_("warnings").attr("warn")(text(message), "stacklevel"_a = 2); });
  };
  return {on_progress, on_warning};
}

void Session::call(FunctionRef<void()> task) {
  const nb::gil_scoped_acquire lock;
  try {
    return task();
  } catch (...) {
    if (!raised_) raised_ = std::current_exception();
    stopped_ = true;
  }
  throw Interrupted();
}

void Session::require_idle() const {
  if (busy_) throw std::runtime_error("this object is at work; wait until its call returns");
}

void Session::run(FunctionRef<void()> work) {
  require_idle();
  busy_ = true;
  stopped_ = false;
  std::exception_ptr failure;
  try {
    const nb::gil_scoped_release unlock;
    with_threads(threads_, work);
  } catch (...) {
    failure = std::current_exception();
  }
  busy_ = false;
  if (raised_) failure = std::exchange(raised_, nullptr);
  if (failure) std::rethrow_exception(failure);
}

void Session::run_aside(FunctionRef<void()> work) {
  run([&] {
    auto done = std::async(std::launch::async, [&] { with_threads(threads_, work); });
    while (done.wait_for(poll_interval) != std::future_status::ready) call([] { check_signals(); });
    done.get();
  });
}

}  // namespace porograph::python
