#include "core/parallel.hpp"

#include <fmt/core.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "core/error.hpp"

namespace porograph {

void with_threads(int threads, FunctionRef<void()> work) {
  if (threads < 0) {
    throw InputError(fmt::format("threads is {}; give 1 or more, or 0 for every core", threads));
  }
  if (threads == 0) return work();
  tbb::task_arena(std::min(threads, tbb::info::default_concurrency())).execute(work);
}

int thread_count() {
  return tbb::this_task_arena::max_concurrency();
}

void parallel_for(std::size_t count, FunctionRef<void(std::size_t)> task) {
  if (count <= 1 || thread_count() == 1) {
    for (std::size_t i = 0; i < count; ++i) task(i);
    return;
  }
  // Isolation keeps a waiting thread from taking up an outer task, such as another whole run.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, task); });
}

}  // namespace porograph
