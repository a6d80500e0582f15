#include "learning/networks/learned_features.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/vectors.hpp"

namespace porograph {
namespace {

/// A node interpolates from at most this many other groups, each with this share of its diagonal.
constexpr std::size_t most_pairs = 3;
constexpr float least_share = 0.03F;
/// With this, the priors are one Jacobi step of 2/3 on piecewise constants.
constexpr float kept_by_own_group = 0.5F;

float inverse(double value) {
  return value > 1e-30 ? static_cast<float>(1.0 / value) : 0.0F;
}

/// Shares lie between 0 and 1, and are mostly small; a network learns faster from a wider range.
template <std::size_t Width>
void set_row(nn::Matrix& matrix, Index row, const std::array<float, Width>& shares) {
  float* to = &matrix(row);
  for (std::size_t k = 0; k < Width; ++k) to[k] = 3.0F * shares[k] - 1.0F;
}

/// Conductances summed at each node or group.
struct Totals {
  explicit Totals(const Hierarchy::Level& level)
      : diagonal(to_vector(level.anchor)), scale(diagonal.size()) {
    for (Index e = 0; e < level.edge_count(); ++e) {
      diagonal[level.edges[e].from] += level.weight[e];
      diagonal[level.edges[e].to] += level.weight[e];
    }
    std::ranges::transform(diagonal, scale.begin(), inverse);
  }
  std::vector<double> diagonal;
  std::vector<float> scale;  ///< 1 / diagonal.
};

/// The edges from one node into one other group. All but `weight` are sums weighted by it.
struct Contact {
  Index group = no_index;
  Index coarse_edge = no_index;
  float weight = 0.0F;
  float dependence = 0.0F;  ///< The edge's share at its far end.
  float cohesion = 0.0F;    ///< The far end's share in its own group.
  float later = 0.0F;
};

class Builder {
 public:
  Builder(LevelFeatures& features, std::size_t depth, std::span<const Index> row_of_node)
      : out_(features),
        level_(*features.level),
        coarse_(*features.coarse),
        group_(level_.coarsening.group),
        row_(row_of_node),
        depth_(depth),
        fine_totals_(level_),
        coarse_totals_(coarse_),
        mass_(to_vector(level_.coarsening.sum_over_groups(fine_totals_.diagonal))),
        mass_scale_(mass_.size()),
        own_(group_.size()),
        size_(mass_.size()),
        place_(mass_.size(), no_index),
        side_sums_(2 * coarse_.edges.size()) {
    std::ranges::transform(mass_, mass_scale_.begin(), inverse);
    for (Index e = 0; e < level_.edge_count(); ++e) {
      const auto [from, to] = level_.edges[e];
      const auto inside = static_cast<float>(group_[from] == group_[to] ? level_.weight[e] : 0.0);
      own_[from] += inside * fine_totals_.scale[from];
      own_[to] += inside * fine_totals_.scale[to];
    }
    for (const Index group : group_) {
      if (group != no_index) size_[group] += 1.0F;
    }
  }

  void build() {
    pair_rows_.reserve(2 * group_.size());
    for (Index node = 0; node < level_.node_count(); ++node) {
      out_.own_prior(node) = kept_by_own_group + own_[node];
      if (group_[node] == no_index) continue;
      describe_node(node);
      add_to_sides(node);
      if (out_.relaxed(node) != 0.0F) add_pairs(node);
    }
    const auto count = static_cast<Index>(pair_rows_.size());
    out_.pairs = nn::Matrix(count, LevelFeatures::pair_width);
    out_.pair_prior = nn::Matrix(count, 1);
    for (Index k = 0; k < count; ++k) {
      set_row(out_.pairs, k, pair_rows_[k]);
      out_.pair_prior(k) = pair_rows_[k][0];
    }
    describe_sides();
    describe_groups();
  }

 private:
  /// Also lists the node's contacts, with that to fixed pressures first.
  void describe_node(Index node) {
    const Index group = group_[node];
    const float scale = fine_totals_.scale[node];
    float largest = 0.0F, squares = 0.0F, later = 0.0F, returned = 0.0F, returned_inside = 0.0F;
    contacts_.assign(1, {.weight = static_cast<float>(level_.anchor[node])});
    bool relaxed = row_.empty();
    for (const auto [other, edge] : level_.adjacency[node]) {
      const auto weight = static_cast<float>(level_.weight[edge]);
      const float share = weight * scale, dependence = weight * fine_totals_.scale[other];
      const bool is_later = !row_.empty() && row_[other] > row_[node];
      relaxed |= is_later;
      largest = std::max(largest, share);
      squares += share * share;
      later += is_later ? share : 0.0F;
      returned += share * dependence;
      if (group_[other] == group) {
        returned_inside += share * dependence;
        continue;
      }
      Contact& contact = contact_with(group_[other], edge);
      contact.weight += weight;
      contact.dependence += weight * dependence;
      contact.cohesion += weight * own_[other];
      contact.later += is_later ? weight : 0.0F;
    }
    float strongest = 0.0F;
    for (const Contact& contact : std::span(contacts_).subspan(1)) {
      place_[contact.group] = no_index;
      strongest = std::max(strongest, contact.weight * scale);
    }
    const float stored = static_cast<float>(level_.storage[node]) * scale;
    const float leak = std::max(contacts_[0].weight * scale - stored, 0.0F);
    const float outside = static_cast<float>(coarse_totals_.diagonal[group]) * mass_scale_[group];
    const float part = static_cast<float>(fine_totals_.diagonal[node]) * mass_scale_[group];
    out_.relaxed(node) = relaxed ? 1.0F : 0.0F;
    set_row<LevelFeatures::node_width>(
        out_.nodes, node,
        {depth_ == 0 ? 0.7F : 0.0F, depth_ == 1 ? 0.7F : 0.0F, own_[node], std::sqrt(own_[node]),
         leak, std::sqrt(leak), std::sqrt(stored), largest, squares, later, std::sqrt(returned),
         std::sqrt(returned_inside), strongest, part, 1.0F / size_[group], std::sqrt(outside)});
  }

  Contact& contact_with(Index group, Index edge) {
    if (group == no_index) return contacts_.front();
    if (place_[group] == no_index) {
      place_[group] = static_cast<Index>(contacts_.size());
      contacts_.push_back({group, level_.coarsening.coarse_edge[edge]});
    }
    return contacts_[place_[group]];
  }

  float pull(Index node, float share) const { return share / (share + own_[node] + 1e-20F); }

  void add_to_sides(Index node) {
    const float part = static_cast<float>(fine_totals_.diagonal[node]) * mass_scale_[group_[node]];
    for (const Contact& contact : std::span(contacts_).subspan(1)) {
      const float share = contact.weight * fine_totals_.scale[node];
      const float carried = contact.weight * inverse(coarse_.weight[contact.coarse_edge]);
      auto& sums = side_sums_[2 * contact.coarse_edge + (group_[node] > contact.group ? 1 : 0)];
      sums[0] += carried * pull(node, share);
      sums[1] += carried * own_[node];
      sums[2] += carried * share;
      sums[3] += carried * carried;
      sums[4] += std::min(part, 8.0F * contact.weight * mass_scale_[group_[node]]);
    }
  }

  void add_pairs(Index node) {
    const float scale = fine_totals_.scale[node];
    std::erase_if(contacts_,
                  [&](const Contact& contact) { return !(contact.weight * scale >= least_share); });
    if (contacts_.size() > most_pairs) {
      std::ranges::stable_sort(contacts_, std::greater(), &Contact::weight);
      contacts_.resize(most_pairs);
    }
    const Index own = group_[node];
    for (const Contact& contact : contacts_) {
      const bool fixed = contact.group == no_index;
      const float share = contact.weight * scale, per_weight = 1.0F / contact.weight;
      const auto whole =
          static_cast<float>(fixed ? coarse_.anchor[own] : coarse_.weight[contact.coarse_edge]);
      out_.pair_node.push_back(node);
      out_.pair_group.push_back(contact.group);
      pair_rows_.push_back(
          {share, std::sqrt(share), pull(node, share), contact.weight / whole,
           whole * coarse_totals_.scale[own],
           fixed ? 0.0F : whole * coarse_totals_.scale[contact.group],
           contact.dependence * per_weight, std::sqrt(contact.dependence * per_weight),
           contact.cohesion * per_weight, contact.later * per_weight,
           fixed ? 0.0F : static_cast<float>(mass_[own] / (mass_[own] + mass_[contact.group])),
           fixed ? 1.0F : 0.0F});
    }
  }

  void describe_sides() {
    for (Index e = 0; e < coarse_.edge_count(); ++e) {
      const auto weight = static_cast<float>(coarse_.weight[e]);
      const std::array ends{coarse_.edges[e].from, coarse_.edges[e].to};
      for (const int side : {0, 1}) {
        const Index near = ends[side], far = ends[1 - side];
        const double inside = std::max(mass_[near] - coarse_totals_.diagonal[near], 0.0);
        const auto& sums = side_sums_[2 * e + side];
        set_row<LevelFeatures::side_width>(
            out_.sides[side], e,
            {weight * coarse_totals_.scale[near], weight * coarse_totals_.scale[far],
             std::sqrt(weight * mass_scale_[near]), std::sqrt(weight * mass_scale_[far]),
             weight * inverse(weight + 0.5 * inside), sums[0], sums[1], sums[2], sums[3], sums[4]});
      }
    }
  }

  void describe_groups() {
    for (Index group = 0; group < coarse_.node_count(); ++group) {
      out_.leak_share(group) = static_cast<float>(coarse_.anchor[group] - coarse_.storage[group]) *
                               inverse(coarse_.anchor[group]);
    }
    out_.pool = nn::SparseRows::segment_sum(group_, coarse_.node_count());
    for (auto& [node, weight] : out_.pool.entries) {
      weight = static_cast<float>(fine_totals_.diagonal[node]) * mass_scale_[group_[node]];
    }
  }

  LevelFeatures& out_;
  const Hierarchy::Level& level_;
  const Hierarchy::Level& coarse_;
  std::span<const Index> group_, row_;
  std::size_t depth_;
  Totals fine_totals_, coarse_totals_;
  std::vector<double> mass_;  ///< The sum of each group's diagonals.
  std::vector<float> mass_scale_;
  std::vector<float> own_;  ///< Of each node's diagonal, the share that leads into its own group.
  std::vector<float> size_;
  std::vector<Contact> contacts_;
  std::vector<Index> place_;  ///< Of each group in `contacts_`.
  std::vector<std::array<float, 5>> side_sums_;
  std::vector<std::array<float, LevelFeatures::pair_width>> pair_rows_;
};

}  // namespace

LevelFeatures::LevelFeatures(const Hierarchy& hierarchy, std::size_t depth,
                             std::span<const Index> row_of_node)
    : level(&hierarchy.levels[depth]),
      coarse(&hierarchy.levels[depth + 1]),
      nodes(level->node_count(), node_width),
      relaxed(level->node_count(), 1),
      own_prior(level->node_count(), 1),
      sides{{coarse->edge_count(), side_width}, {coarse->edge_count(), side_width}},
      leak_share(coarse->node_count(), 1) {
  Builder(*this, depth, row_of_node).build();
  group_of_node = nn::SparseRows::gather(level->coarsening.group);
  node_of_pair = nn::SparseRows::gather(pair_node);
  group_of_pair = nn::SparseRows::gather(pair_group);
  std::vector<Index> end(coarse->edges.size());
  for (const int side : {0, 1}) {
    std::ranges::transform(coarse->edges, end.begin(), side == 0 ? &Edge::from : &Edge::to);
    ends[side] = nn::SparseRows::gather(end);
  }
}

}  // namespace porograph
