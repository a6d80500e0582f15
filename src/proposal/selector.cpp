#include "proposal/selector.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "solver/multigrid.hpp"

namespace porograph {
namespace {

/// In nanoseconds for each node, measured on generated fields. Only their ratios matter.
struct Costs {
  double iteration, set_up;
};
constexpr Costs classical_costs{26.0, 380.0};
constexpr Costs learned_costs{30.0, 1400.0};
/// Of the classical multigrid's iterations, the share that the learned one needs.
constexpr double iteration_share = 0.62;
/// The saving must repay the first set-up this many times: steps may yet grow, and be fewer.
constexpr double margin = 1.5;
/// The loss, in set-ups, that is borne before going back: wells often settle after a few changes.
constexpr double patience = 4.0;
/// The weight of the last step in the mean saving.
constexpr double recency = 0.15;
/// Before the first step: a guess at a step's length, and at its classical iterations.
constexpr double usual_step = 60.0 * units::day;
double usual_iterations(double tolerance) {
  return 0.75 * std::log(0.02 / tolerance);
}

/// The learned multigrid was measured to win within these sizes.
constexpr Index fewest_nodes = 1000, most_nodes = 500'000;
/// Above this a step takes an iteration or two, and cannot take fewer.
constexpr double loosest_tolerance = 3e-4;

/// What the learned multigrid saves on that many classical iterations and set-ups.
double saving_for(double iterations, int set_ups) {
  return iterations * (classical_costs.iteration - iteration_share * learned_costs.iteration) +
         set_ups * (classical_costs.set_up - learned_costs.set_up);
}

bool may_win(const PressureStep& step) {
  const Index nodes = step.system.node_count();
  return step.tolerance <= loosest_tolerance && nodes >= fewest_nodes && nodes <= most_nodes;
}

class Listener final : public Proposer {
 public:
  Listener(std::shared_ptr<Proposer> proposer, std::shared_ptr<Selector> selector)
      : proposer_(std::move(proposer)), selector_(std::move(selector)) {}

  void propose(const PressureStep& step, Proposal& proposal) override {
    selector_->foresee(step);
    proposer_->propose(step, proposal);
  }
  void accept(const PressureStep& step, std::span<const double> pressure) override {
    proposer_->accept(step, pressure);
    selector_->step(step);
  }

 private:
  std::shared_ptr<Proposer> proposer_;
  std::shared_ptr<Selector> selector_;
};

class Selected final : public Preconditioner {
 public:
  using Make = std::function<std::unique_ptr<Preconditioner>()>;

  Selected(std::shared_ptr<Selector> selector, Make make_learned)
      : selector_(std::move(selector)), make_learned_(std::move(make_learned)) {}

  void rebuild(const PressureSystem& system, std::span<const Index> floating_roots) override {
    if (fixed_ && *fixed_ != system.fixed) selector_->forced_set_up();
    fixed_ = system.fixed;
    if (std::exchange(learned_, selector_->learned()) != selector_->learned()) {
      chosen_ = learned_ ? make_learned_() : std::make_unique<Multigrid>();
    }
    chosen_->rebuild(system, floating_roots);
  }
  void update(const PressureSystem& system, std::span<const Index> floating_roots) override {
    if (learned_ != selector_->learned()) return rebuild(system, floating_roots);
    chosen_->update(system, floating_roots);
  }
  void apply(std::span<const double> residual, std::span<double> correction) override {
    selector_->cycle();
    chosen_->apply(residual, correction);
  }

 private:
  std::shared_ptr<Selector> selector_;
  Make make_learned_;
  std::unique_ptr<Preconditioner> chosen_ = std::make_unique<Multigrid>();
  bool learned_ = false;
  std::optional<std::vector<Index>> fixed_;
};

}  // namespace

void Selector::foresee(const PressureStep& step) {
  if (time_ > 0.0 || !may_win(step)) return;
  learned_ = saving_for(usual_iterations(step.tolerance) * step.time_left / usual_step, 1) > 0.0;
}

void Selector::step(const PressureStep& step) {
  const double duration = step.time - std::exchange(time_, step.time);
  const bool growing = duration > 1.1 * longest_step_;
  longest_step_ = std::max(longest_step_, duration);
  const double iterations = std::exchange(cycles_, 0) / (learned_ ? iteration_share : 1.0);
  const double saving = saving_for(iterations, std::exchange(set_ups_, 0));
  mean_saving_ += recency * (saving - mean_saving_);
  if (learned_) {
    regret_ = std::max(regret_ - saving, 0.0);
    learned_ = regret_ <= patience * learned_costs.set_up;
  } else if (may_win(step) && !growing) {  // While steps grow, the number left cannot be told.
    learned_ = mean_saving_ * step.time_left / longest_step_ > margin * learned_costs.set_up;
    regret_ = 0.0;
  }
}

Methods select_by_time(std::shared_ptr<Proposer> proposer,
                       std::function<std::unique_ptr<Preconditioner>()> make_learned) {
  const auto selector = std::make_shared<Selector>();
  return {std::make_shared<Listener>(std::move(proposer), selector),
          [selector, make = std::move(make_learned)] {
            return std::make_unique<Selected>(selector, make);
          }};
}

}  // namespace porograph
