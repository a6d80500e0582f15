#include "learning/networks/learned_encoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "learning/nn/operations.hpp"

namespace porograph {

using nn::Value;

namespace {

/// Keeps the variance of a layer's output near that of its input.
constexpr float gain = 2.0F;

/// y = offset + slope x, of the first column.
struct Affine {
  float offset, slope;
};

void affine_forward(const nn::Tile& tile) {
  const auto [offset, slope] = tile.context<Affine>();
  const nn::View x = tile.in(0), y = tile.out();
  std::fill_n(y.data, y.size(), 0.0F);
  for (Index row = 0; row < y.rows; ++row) y(row) = offset + slope * x(row);
}

void affine_backward(const nn::Tile& tile) {
  const nn::View dx = tile.in_gradient(0), dy = tile.out_gradient();
  for (Index row = 0; row < dx.rows; ++row) dx(row) += tile.context<Affine>().slope * dy(row);
}

Value affine(nn::Tape& tape, const Affine& map, Value x) {
  static constexpr nn::Rule rule{affine_forward, affine_backward};
  return tape.record({&rule, {x}, &map}, x.rows, 1);
}

constexpr Affine ones{1.0F, 0.0F};
/// 1 / relaxation from a positive number: 1 from 1, and always above a half.
constexpr Affine to_pivot{0.51F, 0.49F};

nn::Matrix column(std::span<const double> values) {
  nn::Matrix matrix(static_cast<Index>(values.size()), 1);
  for (Index row = 0; row < matrix.rows(); ++row) matrix(row) = static_cast<float>(values[row]);
  return matrix;
}

}  // namespace

HierarchyEncoder::HierarchyEncoder(nn::Parameters& parameters, const std::string& prefix,
                                   Index width, std::size_t sweeps)
    : width_(width) {
  // Training starts from a sound classical method: some over-relaxation, smoothed interpolation,
  // and coarse matrices at about 0.6 of the plain sums.
  const auto head = [&](const std::string& name, float start) {
    Head added;
    for (std::size_t kind = 0; kind < level_kinds; ++kind) {
      added.constant[kind] =
          parameters.add(fmt::format("{}{}.{}", prefix, name, kind), 1, 1, start, 0.0F);
    }
    if (width > 0) added.weight = parameters.add(prefix + name + ".weight", width, 1, 0.0F, 0.03F);
    return added;
  };
  for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
    relaxation_heads_.push_back(head(fmt::format("relaxation{}", sweep), -0.5F));
  }
  pair_head_ = head("pair", 0.0F);
  edge_head_ = head("edge", -0.5F);
  anchor_head_ = head("anchor", -0.2F);
  if (width == 0) return;
  const auto layer = [&](const char* name, Index inputs) {
    return parameters.add_linear(prefix + name, inputs, width, gain);
  };
  const auto term = [&](const char* name) {
    return parameters.add(prefix + name, width, width, 0.0F,
                          1.0F / std::sqrt(static_cast<float>(width)));
  };
  node_ = layer("node", LevelFeatures::node_width);
  group_ = layer("group", width);
  update_ = layer("update", width);
  pair_ = layer("pair.first", LevelFeatures::pair_width);
  pair_second_ = layer("pair.second", width);
  side_ = layer("side.first", LevelFeatures::side_width);
  side_second_ = layer("side.second", width);
  from_finer_ = term("node.finer");
  from_group_ = term("update.group");
  pair_node_ = term("pair.node");
  pair_group_ = term("pair.group");
  side_near_ = term("side.near");
  side_far_ = term("side.far");
}

HierarchyEncoder::Choices HierarchyEncoder::choose(nn::Tape& tape, const LevelFeatures& features,
                                                   const nn::Links& pair_to_node, std::size_t depth,
                                                   Value pooled) const {
  const auto term = [&](Value x, nn::Parameter weight) {
    return linear(tape, x, tape.parameter(weight));
  };
  const auto layer = [&](Value x, const nn::Linear& weights, Value base = {}) {
    return silu(tape, linear(tape, x, weights, base));
  };
  // `rows` is any input with the right number of them.
  const auto head = [&](const Head& which, Value hidden, const nn::Matrix& rows) {
    const Value constant = tape.parameter(which.constant[std::min(depth, level_kinds - 1)]);
    if (hidden) return linear(tape, hidden, tape.parameter(which.weight), constant);
    return linear(tape, affine(tape, ones, tape.input(rows)), constant);
  };
  const bool network = width_ > 0;

  Choices out;
  if (network) {
    const Value alone =
        layer(tape.input(features.nodes), node_, pooled ? term(pooled, from_finer_) : Value{});
    out.group_state = layer(mix(tape, features.pool, alone), group_);
    out.state = layer(alone, update_,
                      mix(tape, features.group_of_node, term(out.group_state, from_group_)));
  }
  for (const Head& sweep : relaxation_heads_) {
    const Value relaxing =
        multiply(tape, head(sweep, out.state, features.relaxed), tape.input(features.relaxed));
    out.relaxation.push_back(reciprocal(tape, affine(tape, to_pivot, positive(tape, relaxing))));
  }

  Value hidden;
  if (network) {
    const Value near = term(out.state, pair_node_), far = term(out.group_state, pair_group_);
    const Value ends =
        mix(tape, features.group_of_pair, far, mix(tape, features.node_of_pair, near));
    hidden = layer(layer(tape.input(features.pairs), pair_, ends), pair_second_);
  }
  const Value pull = multiply(tape, positive(tape, head(pair_head_, hidden, features.pair_prior)),
                              tape.input(features.pair_prior));
  const Value own = tape.input(features.own_prior);
  const Value scale = reciprocal(tape, carry(tape, pair_to_node, own.rows, {}, pull, own));
  out.own = multiply(tape, own, scale);
  out.share = multiply(tape, pull, mix(tape, features.node_of_pair, scale));

  out.anchor_factor =
      positive(tape, multiply(tape, head(anchor_head_, out.group_state, features.leak_share),
                              tape.input(features.leak_share)));
  if (network) {
    // The sum over its two sides makes an edge's direction of no account.
    const Value near = term(out.group_state, side_near_), far = term(out.group_state, side_far_);
    const auto side = [&](int at) {
      const Value ends = mix(tape, features.ends[1 - at], far, mix(tape, features.ends[at], near));
      return layer(tape.input(features.sides[at]), side_, ends);
    };
    const Value first = side(0);
    hidden = layer(add(tape, first, side(1)), side_second_);
  }
  out.edge_factor = positive(tape, head(edge_head_, hidden, features.sides[0]));
  return out;
}

TapedHierarchy::Wiring::Wiring(const LevelFeatures& features) {
  const Coarsening& coarsening = features.level->coarsening;
  for (const auto [from, to] : features.level->edges) {
    const auto [low, high] = std::minmax(coarsening.group[from], coarsening.group[to]);
    lost_to.push_back(low == no_index ? high : no_index);
    end[0].push_back(from);
    end[1].push_back(to);
  }
  pair_to_node = {features.pair_node, {}};
  own_down = {coarsening.group, {}};
  own_up = {{}, coarsening.group};
  pair_down = {features.pair_group, features.pair_node};
  pair_up = {features.pair_node, features.pair_group};
  edge_down = {coarsening.coarse_edge, {}};
  lost_down = {lost_to, {}};
  for (const int side : {0, 1}) ends[side] = {end[side], {}};
}

TapedHierarchy::TapedHierarchy(nn::Tape& tape, const HierarchyEncoder& encoder,
                               const std::deque<LevelFeatures>& features)
    : tape_(&tape),
      finest_weight_(column(features.front().level->weight)),
      finest_anchor_(column(features.front().level->anchor)) {
  levels_.push_back({{features.front().level->edges},
                     tape.input(finest_weight_),
                     tape.input(finest_anchor_),
                     {},
                     {}});
  Value pooled;
  for (std::size_t depth = 0; depth < features.size(); ++depth) {
    const Wiring& wiring = wiring_.emplace_back(features[depth]);
    Level& fine = levels_.back();
    Value diagonal = fine.anchor;
    for (const nn::Links& end : wiring.ends) {
      diagonal = carry(tape, end, diagonal.rows, {}, fine.weight, diagonal);
    }
    fine.inverse_diagonal = reciprocal(tape, diagonal);
    fine.choices = encoder.choose(tape, features[depth], wiring.pair_to_node, depth, pooled);
    pooled = fine.choices.group_state;

    const Hierarchy::Level& coarse = *features[depth].coarse;
    const Value weight = carry(tape, wiring.edge_down, coarse.edge_count(), {}, fine.weight);
    Value anchor = carry(tape, wiring.own_down, coarse.node_count(), {}, fine.anchor);
    anchor = carry(tape, wiring.lost_down, anchor.rows, {}, fine.weight, anchor);
    levels_.push_back({{coarse.edges},
                       multiply(tape, weight, fine.choices.edge_factor),
                       multiply(tape, anchor, fine.choices.anchor_factor),
                       {},
                       {}});
  }
}

Value TapedHierarchy::residual(std::size_t depth, Value x, Value rhs) const {
  const Level& level = levels_[depth];
  return nn::residual(*tape_, level.ties, level.weight, level.anchor, x, rhs);
}

Value TapedHierarchy::to_coarse(std::size_t depth, Value residual) const {
  const Index rows = levels_[depth + 1].anchor.rows;
  const HierarchyEncoder::Choices& choices = levels_[depth].choices;
  const Value own = carry(*tape_, wiring_[depth].own_down, rows, choices.own, residual);
  return carry(*tape_, wiring_[depth].pair_down, rows, choices.share, residual, own);
}

Value TapedHierarchy::to_fine(std::size_t depth, Value correction, Value base) const {
  const Index rows = levels_[depth].anchor.rows;
  const HierarchyEncoder::Choices& choices = levels_[depth].choices;
  const Value own = carry(*tape_, wiring_[depth].own_up, rows, choices.own, correction, base);
  return carry(*tape_, wiring_[depth].pair_up, rows, choices.share, correction, own);
}

Value TapedHierarchy::solve_last(Value rhs) const {
  const Level& last = levels_.back();
  return solve(*tape_, last.ties, last.weight, last.anchor, rhs);
}

}  // namespace porograph
