#include "numerics/solver/multigrid_level.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>

#include "core/lanes.hpp"
#include "core/parallel.hpp"
#include "core/simd.hpp"

#include "numerics/solver/slices.hpp"

namespace porograph {
namespace {

constexpr Index lanes = SlicedMatrix::lanes;
/// Rows are sorted by length only within windows, so that neighbours stay near in memory.
constexpr std::size_t sorting_window = 512;

/// Edges inside a group are summed into these in turn, so that none waits for the last.
constexpr Index spare_weights = 16;

/// Greedy colours, counted from 1; 0 for excluded nodes.
LargeVector<Index> colours(const Adjacency& adjacency, std::span<const Index> excluded) {
  LargeVector<Index> colour(adjacency.node_count(), 0);
  LargeVector<char> skipped(colour.size());
  for (const Index node : excluded) skipped[node] = 1;
  // Colours past those that a word can hold are never shared.
  constexpr Index most_shared = 63;
  Index unshared = most_shared;
  for (Index node = 0; node < adjacency.node_count(); ++node) {
    if (skipped[node] != 0) continue;
    std::uint64_t seen = 1;
    for (const auto& link : adjacency[node])
      seen |= std::uint64_t{1} << std::min(colour[link.neighbour], most_shared);
    const Index free = std::countr_one(seen);
    colour[node] = free < most_shared ? free : unshared++;
  }
  return colour;
}

/// A stable counting sort of `nodes` by a key below 256.
template <class Key>
void sort_window(std::span<Index> nodes, const Key& key) {
  std::array<Index, 257> next{};
  std::array<Index, sorting_window> sorted;
  for (const Index node : nodes) ++next[key(node) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (const Index node : nodes) sorted[next[key(node)]++] = node;
  std::copy_n(sorted.begin(), nodes.size(), nodes.begin());
}

POROGRAPH_KERNEL void prolong_kernel(const Index* coarse_row, const float* coarse, float scale,
                                     float* fine, Index begin, Index end) {
  for (std::ptrdiff_t row = lanes * begin; row < lanes * end; row += lanes) {
    store(fine + row, scale * gather([&](int lane) { return coarse[coarse_row[row + lane]]; }));
  }
}

/// With w = y - x - e, which replaces e, (I - L - U) y is (I - L) x - L w, and U y is y - t.
POROGRAPH_KERNEL MultigridLevel::Products products_kernel(const float* diagonal, const float* x,
                                                          const float* t, const float* y,
                                                          const float* other, float* e,
                                                          std::size_t begin, std::size_t end) {
  double slope = 0.0, excess = 0.0, with_other = 0.0;
#pragma omp simd reduction(+ : slope, excess, with_other)
  for (std::size_t row = begin; row < end; ++row) {
    const double weight = diagonal[row];
    e[row] = y[row] - e[row] - x[row];
    slope += weight * t[row] * x[row];
    excess += weight * (y[row] - t[row]) * e[row];
    with_other += weight * y[row] * other[row];
  }
  return {slope, slope - excess, with_other};
}

}  // namespace

MultigridLevel::MultigridLevel(const Adjacency& adjacency, std::span<const Edge> edges,
                               std::span<const Index> excluded)
    : node_of_row(lanes, no_index),
      row_of_node(adjacency.node_count()),
      weight(edges.size() + spare_weights) {
  const LargeVector<Index> colour = colours(adjacency, excluded);
  LargeVector<Index> lower_length(colour.size()), upper_length(colour.size());
  for (const auto [from, to] : edges) {
    if (colour[from] == 0 || colour[to] == 0) continue;
    const Index rises = static_cast<Index>(colour[from] < colour[to]);
    upper_length[from] += rises;
    lower_length[to] += rises;
    lower_length[from] += 1 - rises;
    upper_length[to] += 1 - rises;
  }

  std::vector<std::vector<Index>> members(colour.empty() ? 1 : std::ranges::max(colour) + 1);
  for (Index node = 0; node < std::ssize(colour); ++node) members[colour[node]].push_back(node);
  for (std::vector<Index>& nodes : std::span(members).subspan(1)) {
    for (std::size_t at = 0; at < nodes.size(); at += sorting_window) {
      sort_window(std::span(nodes).subspan(at, std::min(sorting_window, nodes.size() - at)),
                  [&](Index node) {
                    return 16 * std::min(upper_length[node], 15) + std::min(lower_length[node], 15);
                  });
    }
    colour_start_.push_back(row_count() / lanes);
    node_of_row.insert(node_of_row.end(), nodes.begin(), nodes.end());
    node_of_row.resize((node_of_row.size() + lanes - 1) / lanes * lanes, no_index);
  }
  colour_start_.push_back(row_count() / lanes);

  LargeVector<Index> lower_row(row_count()), upper_row(row_count());
  has_upper_.resize(row_count());
  for (Index row = 0; row < row_count(); ++row) {
    const Index node = node_of_row[row];
    if (node == no_index) continue;
    row_of_node[node] = row;
    lower_row[row] = lower_length[node];
    upper_row[row] = upper_length[node];
    has_upper_[row] = static_cast<char>(upper_length[node] > 0);
    if (upper_length[node] > 0) upper_rows_ = (row / lanes + 1) * lanes;
  }

  const auto edge_count = static_cast<Index>(edges.size());
  lower_ = SlicedMatrix(lower_row, edge_count);
  upper_ = SlicedMatrix(upper_row, edge_count);
  for (Index e = edge_count - 1; e >= 0; --e) {
    const Index low = std::min(row_of_node[edges[e].from], row_of_node[edges[e].to]);
    const Index high = std::max(row_of_node[edges[e].from], row_of_node[edges[e].to]);
    if (low == 0) {
      leaks.push_back({e, high});
    } else {
      upper_.set(low, --upper_row[low], high, e);
      lower_.set(high, --lower_row[high], low, e);
    }
  }
  for (auto* values : {&anchor, &diagonal, &inverse_diagonal, &smoothed_, &correction_}) {
    values->resize(row_count());
  }
}

void MultigridLevel::connect(std::span<const Edge> edges, const Coarsening& coarsening,
                             const MultigridLevel& coarse) {
  coarse_row_.assign(row_count(), 0);
  LargeVector<Index> length(coarse.row_count());
  for (Index row = 0; row < row_count(); ++row) {
    const Index node = node_of_row[row];
    if (node == no_index || coarsening.group[node] == no_index) continue;
    coarse_row_[row] = coarse.row_of_node[coarsening.group[node]];
    length[coarse_row_[row]] += has_upper_[row];
  }
  restriction_ = SlicedMatrix(length, 0);
  for (Index row = row_count() - 1; row >= 0; --row) {
    const Index above = coarse_row_[row];
    if (above != 0 && has_upper_[row] != 0) restriction_.set(above, --length[above], row, row);
  }

  coarse_edge_ = coarsening.coarse_edge;
  for (Index e = 0; e < std::ssize(edges); ++e) {
    if (coarse_edge_[e] != no_index) continue;
    coarse_edge_[e] = static_cast<Index>(coarsening.edges.size()) + e % spare_weights;
    const Index from = row_of_node[edges[e].from];
    const Index to = row_of_node[edges[e].to];
    if (from != 0 && to != 0 && coarse_row_[from] != coarse_row_[to]) {
      coarse_leaks_.push_back({e, std::max(coarse_row_[from], coarse_row_[to])});
    }
  }
}

void MultigridLevel::load() {
  for_slices(0, row_count() / lanes, [&](Index begin, Index end) {
    // In short runs, so that the entries are still in cache when they are scaled.
    for (Index first = begin; first < end; first += 32) {
      const Index last = std::min(end, first + 32);
      std::copy(anchor.begin() + first * lanes, anchor.begin() + last * lanes,
                diagonal.begin() + first * lanes);
      lower_.load(weight.data(), diagonal.data(), first, last);
      upper_.load(weight.data(), diagonal.data(), first, last);
      for (Index row = first * lanes; row < last * lanes; ++row) {
        inverse_diagonal[row] = diagonal[row] > 1e-36F ? 1.0F / diagonal[row] : 0.0F;
      }
      lower_.scale_rows(inverse_diagonal.data(), first, last);
      upper_.scale_rows(inverse_diagonal.data(), first, last);
    }
  });
}

void MultigridLevel::take_system(const PressureSystem& system,
                                 std::span<const Index> floating_roots, double unit) {
  const double scale = 1.0 / unit;
  vector_each(system.edge_count(),
              [&](Index e) { weight[e] = static_cast<float>(scale * system.conductance[e]); });
  vector_each(row_count(), [&](Index row) {
    const Index node = node_of_row[row];
    anchor[row] = node == no_index ? 0.0F : static_cast<float>(scale * system.storage[node]);
  });
  for (const Leak& leak : leaks) anchor[leak.row] += weight[leak.edge];
  anchor[0] = 0.0F;
  if (floating_roots.empty()) return;
  // Tying one node of a floating compartment to zero only chooses its datum.
  load();
  for (const Index root : floating_roots) anchor[row_of_node[root]] = diagonal[row_of_node[root]];
}

void MultigridLevel::spread(const float* by_row, double scale, std::span<double> by_node) const {
  vector_each(static_cast<Index>(by_node.size()),
              [&](Index node) { by_node[node] = scale * by_row[row_of_node[node]]; });
}

void MultigridLevel::sum_into(MultigridLevel& coarse) const {
  std::ranges::fill(coarse.weight, 0.0F);
  for (std::size_t e = 0; e < coarse_edge_.size(); ++e) coarse.weight[coarse_edge_[e]] += weight[e];
  std::fill(coarse.weight.end() - spare_weights, coarse.weight.end(), 0.0F);
  std::ranges::fill(coarse.anchor, 0.0F);
  for (Index row = 0; row < row_count(); ++row) coarse.anchor[coarse_row_[row]] += anchor[row];
  for (const Leak& leak : coarse_leaks_) coarse.anchor[leak.row] += weight[leak.edge];
  coarse.anchor[0] = 0.0F;
}

void MultigridLevel::load_coarse(MultigridLevel& coarse) {
  coarse.load();
  for_slices(0, restriction_.slice_count(), [&](Index begin, Index end) {
    restriction_.load(diagonal.data(), coarse.correction_.data(), begin, end);
    restriction_.scale_rows(coarse.inverse_diagonal.data(), begin, end);
  });
}

void MultigridLevel::sweep_forwards(const float* rhs) {
  for (std::size_t colour = 0; colour + 1 < colour_start_.size(); ++colour) {
    multiply(lower_, smoothed_.data(), rhs, smoothed_.data(), colour_start_[colour],
             colour_start_[colour + 1]);
  }
}

void MultigridLevel::restrict_residual(float* coarse_rhs) {
  multiply(upper_, smoothed_.data(), nullptr, correction_.data(), 0, upper_rows_ / lanes);
  multiply(restriction_, correction_.data(), nullptr, coarse_rhs, 0, restriction_.slice_count());
}

void MultigridLevel::ascend(const float* coarse_solution, float scale, float* t, float* y) {
  for_slices(0, upper_rows_ / lanes, [&](Index begin, Index end) {
    prolong_kernel(coarse_row_.data(), coarse_solution, scale, correction_.data(), begin, end);
  });
  for (std::size_t colour = colour_start_.size() - 1; colour > 0; --colour) {
    for_slices(colour_start_[colour - 1], colour_start_[colour], [&](Index begin, Index end) {
      lower_.multiply(correction_.data(), smoothed_.data(), t, begin, end);
      upper_.multiply(y, t, y, begin, end);
    });
  }
}

MultigridLevel::Products MultigridLevel::products(const float* t, const float* y,
                                                  const float* other) {
  // Rows that are in no column of L have no e, and need no w.
  std::copy(y + upper_rows_, y + row_count(), correction_.begin() + upper_rows_);
  return parallel_sum(row_count(), [&](std::size_t begin, std::size_t end) {
    return products_kernel(diagonal.data(), smoothed_.data(), t, y, other, correction_.data(),
                           begin, end);
  });
}

// The residual is (1 - length) rhs + length L w, so (I - L) (x + length w) has no L on its right.
void MultigridLevel::sweep_remainder(const float* rhs, float length) {
  blend(1.0F - length, rhs, length, correction_.data(), smoothed_);
  sweep_forwards(smoothed_.data());
  blend(1.0F, smoothed_.data(), -length, correction_.data(), smoothed_);
}

}  // namespace porograph
