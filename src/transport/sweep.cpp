#include "transport/sweep.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "core/parallel.hpp"
#include "core/simd.hpp"
#include "transport/batch.hpp"

namespace porograph {
namespace {

using batch::Batch;
using batch::Row;
using Turn = Sweep::Turn;

/// In places: how far the first sweep goes between settling what is behind it, and how far that
/// looks back and ahead.
constexpr Index settling_interval = 1000;
constexpr Index settling_reach = 4096;
/// After this many batches without headway, what is left waits for the next sweep.
constexpr int most_retreats = 8;

/// Asks the memory for the later neighbours of some places.
void prefetch_later(const Sweep& sweep, Index begin, Index end) {
  const SweepOrder& order = sweep.order;
  const Index last = order.visits[std::min(end, order.size())].first_link;
  for (Index link = order.visits[std::min(begin, order.size())].first_link; link < last; ++link) {
    __builtin_prefetch(&sweep.nodes[order.later[link]]);
    __builtin_prefetch(&sweep.exposure[order.later[link]]);
  }
}

/// The first place from `place` on that waits, or else `end`.
Index next_waiting(const Sweep& sweep, Index place, Index end) {
  const Turn* turns = sweep.turn.data();
  const void* found = std::memchr(turns + place, static_cast<int>(Turn::waiting), end - place);
  return found == nullptr ? end : static_cast<Index>(static_cast<const Turn*>(found) - turns);
}

/// Fills `places` with the first nodes that wait and are not neighbours. Returns how many.
int choose_batch(Sweep& sweep, Index place, Index end, Mask& places) {
  int count = 0;
  for (; count < lane_count && place < end; place = next_waiting(sweep, place + 1, end)) {
    bool free = true;
    for (const auto& face : sweep.order.earlier_faces(place)) {
      free &= sweep.turn[face.neighbour] != Turn::chosen;
      __builtin_prefetch(&sweep.nodes[face.neighbour]);
      __builtin_prefetch(&sweep.links[face.link]);
    }
    if (!free) continue;
    __builtin_prefetch(&sweep.start(sweep.order.node[place]));
    sweep.turn[place] = Turn::chosen;
    places[count++] = place;
  }
  for (int lane = 0; lane < count; ++lane) sweep.turn[places[lane]] = Turn::settled;
  return count;
}

/// Solves the nodes that wait from `begin` to `end`, and returns how many. It goes back for those
/// that they disturb, so that what it passes downstream has mostly settled.
template <bool capillary>
POROGRAPH_KERNEL Index settle(Sweep& sweep, std::span<Row> rows, Index piece, Index begin,
                              Index end) {
  Index total = 0;
  Index reached = begin;
  int retreats = 0;
  for (Index first = begin; (first = next_waiting(sweep, first, end)) < end;) {
    Mask places = sweep.order.spare_place(piece) - Mask{};
    const int count = choose_batch(sweep, first, std::min(end, first + settling_reach), places);
    Batch<false, capillary>(sweep, rows, piece, places).solve();
    total += count;

    retreats = first > reached ? 1 : retreats + 1;
    reached = std::max(reached, first);
    if (retreats > most_retreats) {
      first = reached + 1;
      continue;
    }
    const Index lowest = std::max(sweep.order.levels[piece].front(), reached - settling_reach);
    for (int lane = 0; lane < count; ++lane) {
      for (const auto [neighbour, link] : sweep.order.earlier_faces(places[lane])) {
        if (neighbour >= lowest && sweep.turn[neighbour] == Turn::waiting)
          first = std::min(first, neighbour);
      }
    }
  }
  return total;
}

/// Solves each node of a level for the first time.
template <bool capillary>
POROGRAPH_KERNEL void first_visits(Sweep& sweep, std::span<Row> rows, Index piece, Index begin,
                                   Index end) {
  const Mask spare = sweep.order.spare_place(piece) - Mask{};
  std::fill(&sweep.turn[begin], &sweep.turn[end], Turn::settled);
  for (; begin < end; begin += lane_count) {
    const Mask places = begin + Mask{0, 1, 2, 3, 4, 5, 6, 7};

    prefetch_later(sweep, begin + lane_count, begin + 2 * lane_count);
    Batch<true, capillary>(sweep, rows, piece, places < end ? places : spare).solve();
  }
}

std::span<Row> rows_for(const Sweep& sweep) {
  thread_local std::vector<Row> rows;
  rows.resize(std::max<std::size_t>(rows.size(), 2 * sweep.order.most_faces));
  return rows;
}

}  // namespace

Index Sweep::solve_all() {
  exposure.resize(nodes.size());
  parallel_each(static_cast<Index>(nodes.size()), [&](Index place) { exposure[place] = Quad{}; });
  const auto visit = transmissibility.empty() ? first_visits<false> : first_visits<true>;
  std::atomic<Index> count = 0;
  dissection.for_pieces([&](Index piece) {
    const std::vector<Index>& levels = order.levels[piece];
    Index settled = levels.front();
    for (std::size_t level = 1; level < levels.size(); ++level) {
      visit(*this, rows_for(*this), piece, levels[level - 1], levels[level]);
      if (levels[level] - settled < settling_interval) continue;
      count += solve_waiting(piece, std::exchange(settled, levels[level]), levels[level]);
    }
  });
  exposure.clear();
  release(exposure);
  return count;
}

Index Sweep::solve_waiting() {
  std::atomic<Index> count = 0;
  dissection.for_pieces([&](Index piece) {
    count += solve_waiting(piece, order.levels[piece].front(), order.levels[piece].back());
  });
  return count;
}

Index Sweep::solve_waiting(Index piece, Index begin, Index end) {
  return (transmissibility.empty() ? settle<false> : settle<true>)(*this, rows_for(*this), piece,
                                                                   begin, end);
}

}  // namespace porograph
