#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <span>

#include "physics/fluxes.hpp"
#include "transport/sweep.hpp"

// One node's balance. Let A be the reservoir volumes of water and oil that it starts with and
// receives, and H(s) those that it keeps and sends on at saturation s. Its saturation makes the two
// mixtures the same, Hw Ao = Ho Aw, and each phase of A is then shared out in proportion to H. So
// no amount goes below zero, but for rounding, however small the cell, and a mismatch in total
// volume travels on. Shares are found in single precision; the amounts are added up in double.
namespace porograph::batch {

/// This share of what passes through counts as volume, so that a tiny cell settles too.
inline constexpr float throughput_share = 1e-2F;
inline constexpr float least_step = 1e-6F;
inline constexpr int most_iterations = 40;

using Pair = double __attribute__((vector_size(sizeof(Phases))));

inline Pair low_pair(Quad values) {
  // GCC converts four values in one instruction, but two in four.
  const DoubleQuad all = __builtin_convertvector(values, DoubleQuad);
  return __builtin_shufflevector(all, all, 0, 1);
}

/// One face of each node of a batch, facing outwards.
struct alignas(sizeof(Lanes)) Row {
  Mask neighbour;
  Mask link;
  Lanes sign;  ///< 1 if the link points outwards.
  Lanes volume;
  PhaseLanes moved;

  // Only where the water depends on gravity, capillarity or the neighbour.
  Lanes pull;       ///< Without the node's own capillary pressure.
  Lanes permeance;  ///< Transmissibility times duration.
  PhaseLanes neighbour_mobility;
  PhaseLanes neighbour_carried;
  SplitFlux<Lanes> flux;
  Lanes slope;  ///< Of its water, by the node's saturation.
};

/// The balances of eight nodes that are not neighbours.
template <bool first_sweep, bool capillary>
class Batch {
 public:
  /// `rows` is room for twice the most faces: exchanges fill it forwards, outlets backwards.
  Batch(Sweep& sweep, std::span<Row> rows, Index piece, Mask places)
      : sweep_(sweep), rows_(rows), places_(places) {
    const Sweep::Node* nodes = sweep.nodes.data();
    const SweepOrder::Visit* visits = sweep.order.visits.data();
    Mask first_link, end_link, first_earlier, end_earlier;
#pragma GCC unroll 8
    for (int lane = 0; lane < lane_count; ++lane) {
      const Index place = places[lane];
      indices_[lane] = sweep.order.node[place];
      // A later visit decides all of its faces afresh, and so starts afresh: amounts that have come
      // and gone leave no rounding behind, however large they were.
      held_[lane] = load<Pair>(first_sweep ? &nodes[place].held : &sweep.start(indices_[lane]));
      first_link[lane] = visits[place].first_link;
      end_link[lane] = visits[place + 1].first_link;
      first_earlier[lane] = visits[place].first_earlier;
      end_earlier[lane] = visits[place + 1].first_earlier;
    }
    const auto fluid = gather_fields([&](int lane) { return &nodes[places[lane]].shrinkage; });
    shrinkage_ = {fluid[0], fluid[1]};
    fluidity_ = {fluid[2], fluid[3]};
    const auto own = gather_fields([&](int lane) { return &nodes[places[lane]].volume; });
    volume_ = own[0];
    saturation_ = own[1];
    guessed_capillary_pressure_ = own[2];

    const Index spare_link = sweep.order.spare_link(piece);
    for (Mask at = first_link; any(at < end_link); at += 1) {
      const Mask link = at < end_link ? at : spare_link - Mask{};
      Mask neighbour;
#pragma GCC unroll 8
      for (int lane = 0; lane < lane_count; ++lane) neighbour[lane] = sweep.order.later[link[lane]];
      add_row(neighbour, link, 1.0F);
    }
    for (Mask at = first_earlier; !first_sweep && any(at < end_earlier); at += 1) {
      Mask neighbour = sweep.order.spare_place(piece) - Mask{};
      Mask link = spare_link - Mask{};
      for (int lane = 0; lane < lane_count; ++lane) {
        if (at[lane] >= end_earlier[lane]) continue;
        neighbour[lane] = sweep.order.earlier[at[lane]].neighbour;
        link[lane] = sweep.order.earlier[at[lane]].link;
      }
      add_row(neighbour, link, -1.0F);
    }
    start_ = {gather([&](int lane) { return static_cast<float>(held_[lane][0]); }),
              gather([&](int lane) { return static_cast<float>(held_[lane][1]); })};
  }

  /// Newton's method inside a bracket, until every lane is near enough for its tangent.
  void solve() {
    const PhaseLanes expansion = PhaseLanes{all_lanes(1.0F), all_lanes(1.0F)} / shrinkage_;
    const Settings& settings = sweep_.settings;
    const float near_enough = first_sweep ? settings.first_sweep_step : settings.later_sweep_step;
    Lanes low{};
    Lanes high = all_lanes(1.0F);
    for (int iteration = 0;; ++iteration) {
      Lanes slope;
      const Lanes residual = evaluate(expansion, slope);
      Lanes step = -residual / max(slope, abs(residual) + negligible * negligible);
      high = residual > 0.0F ? saturation_ : high;
      low = residual > 0.0F ? low : saturation_;
      step = high - low < least_step ? Lanes{} : step;
      const Lanes change = step * fraction_slope_;
      const Mask off_tangent = (fraction_.water + change < 0.0F) | (fraction_.oil - change < 0.0F);
      const Mask far = abs(step) > (off_tangent ? all_lanes(least_step) : all_lanes(near_enough));
      if (!any(far) || iteration == most_iterations) return commit(far ? Lanes{} : step);

      const Lanes next = saturation_ + step;
      const Mask trusted =
          (iteration < 6 || iteration % 2 == 0) ? (next > low) & (next < high) : Mask{};
      saturation_ = far ? (trusted ? next : 0.5F * (low + high)) : saturation_;
    }
  }

 private:
  std::span<Row> exchanges() const {
    return rows_.first(exchange_count_);
  }
  std::span<Row> outlets() const {
    return rows_.last(outlet_count_);
  }

  void add_row(Mask neighbour, Mask link, float sign) {
    const auto fields = gather_fields([&](int lane) { return &sweep_.links[link[lane]]; });
    const Lanes volume = sign * fields[0];
    Lanes pull = sign * fields[1];
    const bool exchange = capillary || any((pull != 0.0F) | (volume < 0.0F));
    Row& row = exchange ? rows_[exchange_count_++] : rows_[rows_.size() - ++outlet_count_];
    row.neighbour = neighbour;
    row.link = link;
    row.sign = all_lanes(sign);
    row.volume = volume;
    if (!first_sweep) row.moved = row.sign * PhaseLanes{fields[2], fields[3]};
    if (!exchange) {
      outflow_ += volume;
      return;
    }
    const auto other =
        gather_fields([&](int lane) { return &sweep_.nodes[neighbour[lane]].mobility; });
    row.neighbour_mobility = {other[0], other[1]};
    row.neighbour_carried = {other[2], other[3]};
    if (capillary) {
      row.permeance =
          sweep_.duration * gather([&](int lane) { return sweep_.transmissibility[link[lane]]; });
      // Differences are taken from the node's guess, since single precision would lose them.
      pull += row.permeance *
              (gather([&](int lane) { return sweep_.nodes[neighbour[lane]].capillary_pressure; }) -
               guessed_capillary_pressure_);
    }
    row.pull = pull;
  }

  /// Hw Ao - Ho Aw, and its slope.
  Lanes evaluate(const PhaseLanes& expansion, Lanes& slope) {
    point_ = sweep_.curves.at(indices_, saturation_);
    const PhaseLanes mobility = point_.permeability * fluidity_;
    const PhaseLanes mobility_slope = point_.permeability_slope * fluidity_;
    const Lanes inverse = 1.0F / (mobility.total() + negligible);
    fraction_ = inverse * PhaseLanes{mobility.water, mobility.oil + negligible};
    fraction_slope_ =
        (fraction_.oil * mobility_slope.water - fraction_.water * mobility_slope.oil) * inverse;

    PhaseLanes sent = volume_ * PhaseLanes{saturation_, 1.0F - saturation_} + outflow_ * fraction_;
    const Lanes rise = volume_ + outflow_ * fraction_slope_;
    PhaseLanes sent_slope{rise, -rise};
    PhaseLanes drawn;
    PhaseLanes drawn_slope;
    for (Row& row : exchanges()) {
      Lanes pull = row.pull;
      if (capillary)
        pull -= row.permeance * (point_.capillary_pressure - guessed_capillary_pressure_);
      const SplitFlux<Lanes> flux = split_flux(row.volume, pull, mobility, row.neighbour_mobility);
      Lanes water_slope = flux.from_a.choose(flux.water_by_mobility * mobility_slope).total();
      if (capillary) water_slope -= flux.water_by_pull * row.permeance * point_.capillary_slope;
      const PhaseLanes flux_slope{water_slope, -water_slope};
      const PhaseLanes carried_in = flux.from_a.choose({}, row.neighbour_carried);
      sent += flux.from_a.choose(flux.value);
      sent_slope += flux.from_a.choose(flux_slope);
      drawn += carried_in * flux.value;
      drawn_slope += carried_in * flux_slope;
      // Field by field: a copy of the whole goes through the integer registers.
      row.flux.value = {flux.value.water, flux.value.oil};
      row.flux.water_by_mobility = {flux.water_by_mobility.water, flux.water_by_mobility.oil};
      row.flux.water_by_pull = flux.water_by_pull;
      row.flux.from_a = {flux.from_a.water, flux.from_a.oil};
      row.slope = water_slope;
    }
    const PhaseLanes available = positive_part(start_ - drawn) * expansion;
    const PhaseLanes loss = drawn_slope * expansion;
    slope = sent_slope.water * available.oil - sent.water * loss.oil -
            sent_slope.oil * available.water + sent.oil * loss.water;
    return sent.water * available.oil - sent.oil * available.water;
  }

  /// Moves the fluid, with every flux taken `step` along its tangent.
  void commit(Lanes step) {
    const Lanes saturation = unit_clamp(saturation_ + step);
    const auto shifted = [&](const PhaseLanes& values, Lanes slope) {
      return values + step * PhaseLanes{slope, -slope};
    };
    const PhaseLanes fraction = positive_part(shifted(fraction_, fraction_slope_));
    PhaseLanes sent = volume_ * PhaseLanes{saturation, 1.0F - saturation} + outflow_ * fraction;
    PhaseLanes received = start_;
    for (Row& row : exchanges()) {
      const PhaseLanes flux = row.flux.value = shifted(row.flux.value, row.slope);
      sent += positive_part(flux);
      received += (positive_part(flux) - flux) * row.neighbour_carried;
    }
    const PhaseLanes share =
        positive_part(received) / (sent + PhaseLanes{all_lanes(negligible), all_lanes(negligible)});
    for (const Row& row : outlets()) send(row, row.volume * (share * fraction));
    for (const Row& row : exchanges()) {
      const PhaseLanes out = positive_part(row.flux.value);
      send(row, out * share + (row.flux.value - out) * row.neighbour_carried);
      if (first_sweep || !sweep_.exposure.empty()) expose(row);
    }

    const PhaseLanes mobility =
        positive_part(point_.permeability + step * point_.permeability_slope) * fluidity_;
    const Lanes capillary_pressure = point_.capillary_pressure + step * point_.capillary_slope;
    const float settled_share =
        capillary ? sweep_.settings.capillary_settled_share : sweep_.settings.settled_share;
    const Lanes slack = settled_share * (volume_ + throughput_share * sent.total());
    if (first_sweep) check_guesses(mobility, capillary_pressure, received, slack);
    const auto near = [](Lanes value, Lanes nominal) {
      return min(max(value, 0.5F * nominal), 2.0F * nominal);
    };
    Sweep::Node* nodes = sweep_.nodes.data();
    scatter_fields({mobility.water, mobility.oil, near(share.water, shrinkage_.water),
                    near(share.oil, shrinkage_.oil)},
                   [&](int lane, Quad fields) { store(&nodes[places_[lane]].mobility, fields); });
    scatter_fields({volume_, saturation, capillary_pressure, slack}, [&](int lane, Quad fields) {
      store(&nodes[places_[lane]].volume, fields);
      store(&nodes[places_[lane]].held, held_[lane]);
    });
  }

  void send(const Row& row, const PhaseLanes& amount) {
    Sweep::Node* nodes = sweep_.nodes.data();
    Sweep::Link* links = sweep_.links.data();
    if (first_sweep) {
      return scatter_fields({amount.water, amount.oil}, [&](int lane, Quad fields) {
        std::memcpy(static_cast<void*>(&links[row.link[lane]].moved), &fields, sizeof(FloatPhases));
        Phases& other = nodes[row.neighbour[lane]].held;
        store(&other, load<Pair>(&other) + low_pair(fields));
        held_[lane] -= low_pair(fields);
      });
    }
    for (int lane = 0; lane < lane_count; ++lane) {
      const Phases now{amount.water[lane], amount.oil[lane]};
      const Phases change = now - Phases{row.moved.water[lane], row.moved.oil[lane]};
      const Index place = row.neighbour[lane];
      Sweep::Node& other = nodes[place];
      links[row.link[lane]].moved = row.sign[lane] * now;
      held_[lane] -= Pair{now.water, now.oil};
      other.held += change;
      const double size = std::abs(change.water) + std::abs(change.oil);
      other.slack -= static_cast<float>(0.5 * size);
      const bool overdrawn = std::min(other.held.water, other.held.oil) < -overdraft * other.slack;
      if ((other.slack < 0.0F || overdrawn) &&
          size > rounding * (std::abs(now.water) + std::abs(now.oil))) {
        sweep_.turn[place] = Sweep::Turn::waiting;
      }
    }
  }

  void expose(const Row& row) {
    const PhaseLanes by_neighbour = row.flux.from_a.choose({}, row.flux.water_by_mobility);
    scatter_fields({abs(by_neighbour.water), abs(by_neighbour.oil),
                    capillary ? row.flux.water_by_pull * row.permeance : Lanes{}},
                   [&](int lane, Quad fields) { sweep_.exposure[row.neighbour[lane]] += fields; });
  }

  /// Asks for a second visit where earlier nodes guessed a node's state too poorly.
  void check_guesses(const PhaseLanes& mobility, Lanes capillary_pressure,
                     const PhaseLanes& received, Lanes slack) {
    const auto exposure = gather_fields([&](int lane) { return &sweep_.exposure[places_[lane]]; });
    const auto guessed =
        gather_fields([&](int lane) { return &sweep_.nodes[places_[lane]].mobility; });
    const Lanes error = exposure[0] * abs(mobility.water - guessed[0]) +
                        exposure[1] * abs(mobility.oil - guessed[1]) +
                        exposure[2] * abs(capillary_pressure - guessed_capillary_pressure_);
    const Mask again = (error > slack) | (min(received.water, received.oil) < -overdraft * slack);
    if (!any(again)) return;
    for (int lane = 0; lane < lane_count; ++lane) {
      if (again[lane] != 0) sweep_.turn[places_[lane]] = Sweep::Turn::waiting;
    }
  }

  /// A node may owe this share of its slack, and takes no notice of a change of this share.
  static constexpr float overdraft = 1e-4F;
  static constexpr double rounding = 1e-6;

  Sweep& sweep_;
  std::span<Row> rows_;
  std::size_t exchange_count_ = 0;
  std::size_t outlet_count_ = 0;
  Mask places_;
  Mask indices_;
  std::array<Pair, lane_count> held_;
  PhaseLanes start_;  ///< `held_` with nothing across the batch's rows.
  PhaseLanes shrinkage_;
  PhaseLanes fluidity_;
  Lanes volume_;
  Lanes outflow_{};  ///< Through outlets, which carry just the node's own mixture.
  Lanes guessed_capillary_pressure_;

  Lanes saturation_;
  SaturationLanes point_;
  PhaseLanes fraction_;
  Lanes fraction_slope_;
};

}  // namespace porograph::batch
