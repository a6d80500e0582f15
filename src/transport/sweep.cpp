#include "transport/sweep.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "core/simd.hpp"
#include "transport/face_flux.hpp"

// One node's balance. Let A be the reservoir volumes of water and oil that it starts with and
// receives, and H(s) those that it keeps and sends on at saturation s. Its saturation makes the two
// mixtures the same, Hw Ao = Ho Aw, and each phase of A is then shared out in proportion to H. So
// no amount goes negative however small the cell, and a mismatch in total volume travels on.
namespace porograph {
namespace {

double knob(const char* name, double value) {
  return getenv(name) ? atof(getenv(name)) : value;
}
/// A node is solved again when its neighbours have changed this share of its volume.
const float settled_share = knob("SETTLED", 5e-4);
/// This share of what passes through counts as volume, so that a tiny cell settles too.
constexpr double throughput_share = 1e-3;
/// Newton's last step is taken on the tangent if it is no longer than this.
const double first_sweep_step = knob("STEP1", 5e-3);
const double later_sweep_step = knob("STEP2", 5e-4);
constexpr int most_iterations = 50;
constexpr Index prefetch_distance = 6;

Phases positive_part(Phases a) {
  return {std::max(a.water, 0.0), std::max(a.oil, 0.0)};
}

/// A face that only carries the node's own mixture out.
struct Outlet {
  Index neighbour;
  Index edge;
  double volume;
  double sign;
};

/// A face whose water also depends on gravity, capillarity or the neighbour.
struct Exchange {
  Outlet face;
  double pull;       ///< Without the node's own capillary pressure.
  double permeance;  ///< Transmissibility times duration.
  Phases worth;      ///< The node's reservoir volume for each that leaves the neighbour.
  Phases neighbour_mobility;
  WaterFlux water;
  double slope;
};

template <bool first_sweep, bool capillary>
class NodeBalance {
 public:
  NodeBalance(Sweep& sweep, Outlet* outlets, Exchange* exchanges, Index place)
      : sweep_(sweep),
        index_(sweep.visits[place].node),
        node_(sweep.nodes[index_]),
        outlets_(outlets),
        exchanges_(exchanges),
        held_(node_.held) {
    const Phases shrinkage = node_.shrinkage;
    expansion_ = (1.0 / (shrinkage.water * shrinkage.oil)) * Phases{shrinkage.oil, shrinkage.water};
    const Sweep::Visit& visit = sweep.visits[place];
    const Index end = sweep.visits[place + 1].first;
    for (Index at = first_sweep ? visit.first_later : visit.first; at < end; ++at) {
      add_face(sweep.faces[at]);
    }
  }

  void solve() {
    const Phases start = held_ * expansion_;
    double saturation = node_.saturation;
    double low = 0.0;
    double high = 1.0;
    double step = 0.0;
    for (int iteration = 0;; ++iteration) {
      const auto [residual, slope] = evaluate(saturation, start);
      step = slope > 0.0 ? -residual / slope : (residual > 0.0 ? -1.0 : 1.0);
      if (residual == 0.0 || iteration == most_iterations) step = 0.0;
      const double fraction = fraction_ + step * fraction_slope_;
      if (std::abs(step) < (first_sweep ? first_sweep_step : later_sweep_step) &&
          ((fraction >= 0.0 && fraction <= 1.0) || std::abs(step) < 1e-10)) {
        break;
      }
      (residual > 0.0 ? high : low) = saturation;
      if (high - low < 1e-12) {
        step = 0.0;
        break;
      }
      const double next = saturation + step;
      const bool trusted = next > low && next < high && (iteration < 6 || iteration % 2 == 0);
      saturation = trusted ? next : 0.5 * (low + high);
    }
    commit(saturation, step);
  }

 private:
  struct Residual {
    double value;
    double slope;
  };

  void add_face(Sweep::Face face) {
    const Index edge = face.edge ^ (face.edge >> 31);
    const double sign = 1 | (face.edge >> 31);
    const double scale = sign * sweep_.duration;
    const Outlet outlet{face.neighbour, edge, scale * sweep_.flux[edge], sign};
    const bool between_cells = edge < std::ssize(sweep_.buoyancy);
    double pull = between_cells ? scale * sweep_.buoyancy[edge] : 0.0;
    const bool level = !(capillary && between_cells) && pull == 0.0;
    if (level && outlet.volume >= 0.0) {
      if (!first_sweep) held_ += sign * sweep_.moved[edge];
      outflow_ += outlet.volume;
      outlets_[outlet_count_++] = outlet;
      return;
    }
    if (!first_sweep) {
      if (level) return;
      held_ += sign * sweep_.moved[edge];
    }
    const Sweep::Node& neighbour = sweep_.nodes[face.neighbour];
    Exchange& exchange = exchanges_[exchange_count_++];
    exchange.face = outlet;
    if (capillary) {
      exchange.permeance = between_cells ? sweep_.duration * sweep_.transmissibility[edge] : 0.0;
      pull += exchange.permeance * neighbour.capillary_pressure;
    }
    exchange.pull = pull;
    exchange.worth = Phases(neighbour.carried) * expansion_;
    exchange.neighbour_mobility = neighbour.mobility;
  }

  Residual evaluate(double saturation, Phases available) {
    point_ = index_ < sweep_.cell_count
                 ? sweep_.functions->at(index_, saturation)
                 : SaturationPoint{{{saturation, 1.0 - saturation}}, {{1.0, -1.0}}};
    const Phases mobility = point_.value.permeability * node_.fluidity;
    const Phases mobility_slope = point_.slope.permeability * node_.fluidity;
    const double inverse = 1.0 / (mobility.total() + 1e-100);
    fraction_ = mobility.water * inverse;
    fraction_slope_ = (mobility_slope.water - fraction_ * mobility_slope.total()) * inverse;

    const double volume = node_.volume;
    Phases sent = volume * Phases{saturation, 1.0 - saturation} +
                  outflow_ * Phases{fraction_, 1.0 - fraction_};
    const double rise = volume + outflow_ * fraction_slope_;
    Phases sent_slope{rise, -rise};
    Phases available_slope;
    for (Exchange& exchange : std::span(exchanges_, exchange_count_)) {
      const double own_pull =
          capillary ? exchange.permeance * point_.value.capillary_pressure : 0.0;
      const WaterFlux water = water_flux(exchange.face.volume, exchange.pull - own_pull, mobility,
                                         exchange.neighbour_mobility);
      const Phases out{water.water_from_a ? 1.0 : 0.0, water.oil_from_a ? 1.0 : 0.0};
      double slope = (out * water.by_mobility * mobility_slope).total();
      if (capillary) slope -= water.by_pull * exchange.permeance * point_.slope.capillary_pressure;
      const Phases flux{water.value, exchange.face.volume - water.value};
      const Phases in = (Phases{1.0, 1.0} - out) * exchange.worth;
      sent += out * flux;
      sent_slope += out * Phases{slope, -slope};
      available -= in * flux;
      available_slope -= in * Phases{slope, -slope};
      exchange.water = water;
      exchange.slope = slope;
    }
    available = positive_part(available);
    return {sent.water * available.oil - sent.oil * available.water,
            sent_slope.water * available.oil + sent.water * available_slope.oil -
                sent_slope.oil * available.water - sent.oil * available_slope.water};
  }

  /// Moves the fluid, with every flux taken `step` along its tangent.
  void commit(double saturation, double step) {
    saturation = std::clamp(saturation + step, 0.0, 1.0);
    const double fraction = std::clamp(fraction_ + step * fraction_slope_, 0.0, 1.0);
    Phases sent = static_cast<double>(node_.volume) * Phases{saturation, 1.0 - saturation} +
                  outflow_ * Phases{fraction, 1.0 - fraction};
    Phases received = held_;
    for (Exchange& exchange : std::span(exchanges_, exchange_count_)) {
      const double water = exchange.water.value += step * exchange.slope;
      const Phases flux{water, exchange.face.volume - water};
      sent += positive_part(flux);
      received += (positive_part(flux) - flux) * sweep_.nodes[exchange.face.neighbour].carried;
    }
    const Phases share = positive_part(received) / (sent + Phases{1e-200, 1e-200});

    const Phases mixture = share * Phases{fraction, 1.0 - fraction};
    for (const Outlet& outlet : std::span(outlets_, outlet_count_)) {
      send(outlet, outlet.volume * mixture);
    }
    for (const Exchange& exchange : std::span(exchanges_, exchange_count_)) {
      const Phases flux{exchange.water.value, exchange.face.volume - exchange.water.value};
      const Phases out = positive_part(flux);
      send(exchange.face,
           out * share + (flux - out) * sweep_.nodes[exchange.face.neighbour].carried);
      if (first_sweep) expose(exchange);
    }

    const Phases mobility =
        positive_part(point_.value.permeability + step * point_.slope.permeability) *
        node_.fluidity;
    const double capillary_pressure =
        point_.value.capillary_pressure + step * point_.slope.capillary_pressure;
    const auto slack =
        static_cast<float>(settled_share * (node_.volume + throughput_share * sent.total()));
    if (first_sweep) check_guesses(mobility, capillary_pressure, received, slack);
    const Phases shrinkage = node_.shrinkage;
    node_.held = held_;
    node_.saturation = static_cast<float>(saturation);
    node_.mobility = mobility;
    node_.capillary_pressure = static_cast<float>(capillary_pressure);
    node_.carried = Phases{std::clamp(share.water, 0.5 * shrinkage.water, 2.0 * shrinkage.water),
                           std::clamp(share.oil, 0.5 * shrinkage.oil, 2.0 * shrinkage.oil)};
    node_.slack = slack;
  }

  void send(const Outlet& face, Phases amount) {
    Sweep::Node& neighbour = sweep_.nodes[face.neighbour];
    const Phases change = first_sweep ? amount : amount - face.sign * sweep_.moved[face.edge];
    sweep_.moved[face.edge] = face.sign * amount;
    held_ -= amount;
    neighbour.held += change;
    if (first_sweep) return;
    neighbour.slack -= static_cast<float>(0.5 * (std::abs(change.water) + std::abs(change.oil)));
    if (change != Phases{} &&
        (neighbour.slack < 0.0F || overdrawn(neighbour.held, neighbour.slack) ||
         face.neighbour >= sweep_.cell_count)) {
      sweep_.mark_waiting(face.neighbour);
    }
  }

  static bool overdrawn(Phases held, float slack) {
    return std::min(held.water, held.oil) < -1e-5 * slack;
  }

  void expose(const Exchange& exchange) {
    Sweep::Exposure& exposure = sweep_.exposure[exchange.face.neighbour];
    const WaterFlux& water = exchange.water;
    exposure.mobility.water +=
        water.water_from_a ? 0.0F : static_cast<float>(std::abs(water.by_mobility.water));
    exposure.mobility.oil +=
        water.oil_from_a ? 0.0F : static_cast<float>(std::abs(water.by_mobility.oil));
    if (capillary)
      exposure.capillary_pressure += static_cast<float>(water.by_pull * exchange.permeance);
  }

  /// Asks for a second visit if earlier nodes guessed this one's state too poorly.
  void check_guesses(Phases mobility, double capillary_pressure, Phases received, float slack) {
    const Sweep::Exposure exposure = std::exchange(sweep_.exposure[index_], {});
    const Phases change = (mobility - node_.mobility) * exposure.mobility;
    double error = std::abs(change.water) + std::abs(change.oil);
    if (capillary) {
      error +=
          exposure.capillary_pressure * std::abs(capillary_pressure - node_.capillary_pressure);
    }
    if (error > slack || overdrawn(received, slack)) {
      sweep_.mark_waiting(index_);
    }
  }

  Sweep& sweep_;
  Index index_;
  Sweep::Node& node_;
  Outlet* outlets_;
  Exchange* exchanges_;
  std::size_t outlet_count_ = 0;
  std::size_t exchange_count_ = 0;
  Phases held_;
  Phases expansion_;
  double outflow_ = 0.0;
  SaturationPoint point_;
  double fraction_ = 0.0;
  double fraction_slope_ = 0.0;
};

void prefetch(const Sweep& sweep, Index place) {
  const Sweep::Visit& visit = sweep.visits[place];
  for (Index at = visit.first_later; at < sweep.visits[place + 1].first; ++at) {
    const auto [neighbour, signed_edge] = sweep.faces[at];
    const Index edge = signed_edge ^ (signed_edge >> 31);
    __builtin_prefetch(&sweep.nodes[neighbour]);
    __builtin_prefetch(&sweep.flux[edge]);
    __builtin_prefetch(&sweep.moved[edge]);
    __builtin_prefetch(sweep.buoyancy.data() + edge);
  }
}

template <bool capillary>
POROGRAPH_KERNEL void first_sweep(Sweep& sweep, Outlet* outlets, Exchange* exchanges) {
  const auto count = static_cast<Index>(sweep.nodes.size());
  const Index prefetched = count > 100000 ? count - prefetch_distance : 0;
  for (Index place = 0; place < count; ++place) {
    if (place < prefetched) prefetch(sweep, place + prefetch_distance);
    NodeBalance<true, capillary>(sweep, outlets, exchanges, place).solve();
  }
}

template <bool capillary>
POROGRAPH_KERNEL Index later_sweep(Sweep& sweep, Outlet* outlets, Exchange* exchanges) {
  Index count = 0;
  for (std::size_t word = 0; word < sweep.waiting.size(); ++word) {
    // Earlier places that come to wait are left for the next sweep.
    for (std::uint64_t ahead = ~std::uint64_t{0}; (sweep.waiting[word] & ahead) != 0; ++count) {
      const int bit = std::countr_zero(sweep.waiting[word] & ahead);
      sweep.waiting[word] &= ~(std::uint64_t{1} << bit);
      ahead = ~std::uint64_t{1} << bit;
      NodeBalance<false, capillary>(sweep, outlets, exchanges, static_cast<Index>(64 * word) + bit)
          .solve();
    }
  }
  return count;
}

}  // namespace

void Sweep::solve_all() {
  std::vector<Outlet> outlets(most_faces);
  std::vector<Exchange> exchanges(most_faces);
  capillary ? first_sweep<true>(*this, outlets.data(), exchanges.data())
            : first_sweep<false>(*this, outlets.data(), exchanges.data());
}

Index Sweep::solve_waiting() {
  std::vector<Outlet> outlets(most_faces);
  std::vector<Exchange> exchanges(most_faces);
  return capillary ? later_sweep<true>(*this, outlets.data(), exchanges.data())
                   : later_sweep<false>(*this, outlets.data(), exchanges.data());
}

}  // namespace porograph
