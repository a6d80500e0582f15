#include "learning/networks/learned_multigrid.hpp"

#include <algorithm>
#include <cmath>

#include "learning/nn/operations.hpp"

namespace porograph {

namespace embedded {
std::string_view multigrid_network();
std::string_view multigrid_formula();
}  // namespace embedded

using nn::Value;

namespace {

constexpr int version = 1;
constexpr int steps_in_loss = 4;

Index width_in(const nn::TensorFile& file) {
  file.expect(MultigridNetwork::kind, version);
  return file.integer("width", 0, MultigridNetwork::widest);
}

std::shared_ptr<const MultigridNetwork> built_in(std::string_view bytes) {
  return std::make_shared<const MultigridNetwork>(
      nn::TensorFile::parse(bytes, "the built-in model"));
}

std::vector<float> first_column(nn::View view) {
  std::vector<float> values(view.rows);
  for (Index row = 0; row < view.rows; ++row) values[row] = view(row);
  return values;
}

nn::Matrix copy_of(nn::View view) {
  nn::Matrix matrix(view.rows, view.width);
  if (view.rows > 0) std::copy_n(view.data, view.size(), &matrix(0));
  return matrix;
}

/// LearnedCycle, written on a tape so that it has a gradient.
class TapedCycle {
 public:
  TapedCycle(nn::Tape& tape, const TapedHierarchy& levels, const LearnedCycle& layout)
      : tape_(tape), levels_(levels), layout_(layout) {
    for (std::size_t depth = 0; !levels.is_last(depth); ++depth) {
      sweeps_.emplace_back(levels[depth].ties.edges, layout.row_of_node(depth));
      std::vector<Value>& scales = scales_.emplace_back();
      for (const Value relaxation : levels[depth].choices.relaxation) {
        scales.push_back(multiply(tape, levels[depth].inverse_diagonal, relaxation));
      }
    }
  }

  Value operator()(Value rhs, std::size_t depth = 0) const {
    if (levels_.is_last(depth)) return levels_.solve_last(rhs);
    Value x = once(rhs, depth);
    for (int visit = 1; visit < layout_.visits(depth); ++visit) {
      x = add(tape_, x, once(levels_.residual(depth, x, rhs), depth));
    }
    return x;
  }

 private:
  Value once(Value rhs, std::size_t depth) const {
    Value x;
    const auto smooth = [&](bool backwards, Value scale) {
      const Value residual = x ? levels_.residual(depth, x, rhs) : rhs;
      const Value step =
          sweep(tape_, sweeps_[depth], backwards, levels_[depth].weight, scale, residual);
      x = x ? add(tape_, x, step) : step;
    };
    const std::vector<Value>& scales = scales_[depth];
    for (const Value scale : scales) smooth(false, scale);
    const Value coarse_rhs = levels_.to_coarse(depth, levels_.residual(depth, x, rhs));
    x = levels_.to_fine(depth, (*this)(coarse_rhs, depth + 1), x);
    std::for_each(scales.rbegin(), scales.rend(), [&](Value scale) { smooth(true, scale); });
    return x;
  }

  nn::Tape& tape_;
  const TapedHierarchy& levels_;
  const LearnedCycle& layout_;
  std::vector<nn::Sweep> sweeps_;
  std::vector<std::vector<Value>> scales_;
};

/// e' A e of one column, from e and its residual -A e.
double energy(nn::View error, nn::View residual, Index column) {
  double sum = 0.0;
  for (Index row = 0; row < error.rows; ++row)
    sum -= double{error(row, column)} * residual(row, column);
  return sum;
}

}  // namespace

MultigridNetwork::MultigridNetwork(Index width, std::uint64_t seed)
    : width_(width), encoder_(parameters_, "", width, LevelWeights::sweeps) {
  parameters_.initialise(seed);
}

MultigridNetwork::MultigridNetwork(const nn::TensorFile& file)
    : MultigridNetwork(width_in(file), 0) {
  parameters_.load(file);
  range = TrainingRange(file);
}

nn::TensorFile MultigridNetwork::to_tensors() const {
  nn::TensorFile file(kind, version);
  file.set_number("width", width_);
  range.store(file);
  parameters_.store(file);
  return file;
}

std::shared_ptr<const MultigridNetwork> MultigridNetwork::shipped() {
  static const auto network = built_in(embedded::multigrid_network());
  return network;
}

std::shared_ptr<const MultigridNetwork> MultigridNetwork::shipped_formula() {
  static const auto network = built_in(embedded::multigrid_formula());
  return network;
}

/// Each level is aggregated, and described, by the matrix that the network chose for it.
struct MultigridNetwork::SetUp {
  SetUp(const MultigridNetwork& network, const PressureSystem& system,
        std::span<const Index> floating_roots, nn::Tape& tape)
      : hierarchy(system, floating_roots), cycle(hierarchy) {
    nn::Matrix pooled;
    for (std::size_t depth = 0; hierarchy.deepen(); ++depth) {
      const LevelFeatures& level =
          features.emplace_back(hierarchy, depth, cycle.row_of_node(depth));
      const nn::Links pair_to_node{level.pair_node, {}};
      tape.start(network.parameters_, nn::Tape::Mode::inference);
      const auto chosen = network.encoder_.choose(
          tape, level, pair_to_node, depth, pooled.width() > 0 ? tape.input(pooled) : Value{});
      std::vector<Value> outputs{chosen.own, chosen.share, chosen.edge_factor,
                                 chosen.anchor_factor};
      outputs.insert(outputs.end(), chosen.relaxation.begin(), chosen.relaxation.end());
      if (chosen.group_state) outputs.push_back(chosen.group_state);
      tape.forward(outputs);

      const auto read = [&](Value value) { return first_column(tape.value(value)); };
      LevelWeights weights{{},
                           read(chosen.own),
                           level.pair_node,
                           level.pair_group,
                           read(chosen.share),
                           read(chosen.edge_factor),
                           read(chosen.anchor_factor)};
      std::ranges::transform(chosen.relaxation, weights.relaxation.begin(), read);
      if (chosen.group_state) pooled = copy_of(tape.value(chosen.group_state));
      hierarchy.rescale(weights.edge_factor, weights.anchor_factor);
      cycle.add_level(hierarchy, weights);
    }
  }

  Hierarchy hierarchy;
  LearnedCycle cycle;
  std::deque<LevelFeatures> features;
};

LearnedCycle MultigridNetwork::make_cycle(const PressureSystem& system,
                                          std::span<const Index> floating_roots) const {
  nn::Tape tape;
  return SetUp(*this, system, floating_roots, tape).cycle;
}

double MultigridNetwork::loss(const PressureSystem& system, std::span<const Index> floating_roots,
                              const nn::Matrix& errors, nn::Tape& tape,
                              std::span<float> gradient) const {
  // The gradient takes the groups and features of the coarse levels as given.
  const SetUp set_up(*this, system, floating_roots, tape);
  tape.start(parameters_, gradient.empty() ? nn::Tape::Mode::inference : nn::Tape::Mode::training);
  const TapedHierarchy levels(tape, encoder_, set_up.features);
  const TapedCycle cycle(tape, levels, set_up.cycle);

  // Conjugate gradients for A x = 0, whose iterate is its own error.
  const Value first_error = tape.input(errors), first_residual = levels.residual(0, first_error);
  Value error = first_error, residual = first_residual, direction, image;
  for (int step = 0; step < steps_in_loss; ++step) {
    const Value z = cycle(residual);
    direction =
        step == 0 ? z
                  : subtract(tape, z, scale_by_ratio(tape, direction, z, image, direction, image));
    image = levels.residual(0, direction);
    error = subtract(tape, error,
                     scale_by_ratio(tape, direction, direction, residual, direction, image));
    residual = levels.residual(0, error);
  }
  tape.forward({first_residual, error, residual});

  const nn::View start{const_cast<float*>(errors.data()), errors.rows(), errors.width()};
  const double weight = 0.5 / (steps_in_loss * errors.width());
  double loss = 0.0;
  for (Index column = 0; column < errors.width(); ++column) {
    const double before = energy(start, tape.value(first_residual), column);
    if (!(before > 0.0)) continue;
    // Below the floor lies single precision's rounding.
    const double after =
        std::max(energy(tape.value(error), tape.value(residual), column), 0.0) + 1e-13 * before;
    loss += weight * std::log(after / before);
    if (gradient.empty()) continue;
    const nn::View slope = tape.gradient(error), last = tape.value(residual);
    for (Index row = 0; row < slope.rows; ++row) {
      slope(row, column) = static_cast<float>(-2.0 * weight / after * last(row, column));
    }
  }
  if (!gradient.empty()) tape.backward(gradient);
  return loss;
}

void LearnedMultigrid::rebuild(const PressureSystem& system,
                               std::span<const Index> floating_roots) {
  // Storage changes with the time step, and the weights must outlast that.
  PressureSystem steady = system;
  std::ranges::fill(steady.storage, 0.0);
  if (!cycle_ && monitor_.on_warning) {
    const std::string objection = network_->range.objection(steady, MultigridNetwork::kind);
    if (!objection.empty()) monitor_.warn(objection);
  }
  cycle_.reset();
  cycle_.emplace(network_->make_cycle(steady, floating_roots));
  update(system, floating_roots);
}

void LearnedMultigrid::update(const PressureSystem& system, std::span<const Index> floating_roots) {
  cycle_->update(system, floating_roots);
}

void LearnedMultigrid::apply(std::span<const double> residual, std::span<double> correction) {
  cycle_->apply(residual, correction);
}

}  // namespace porograph
