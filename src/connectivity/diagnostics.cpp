#include "connectivity/diagnostics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"

namespace porograph::connectivity {
namespace {

/// A cell is reached if wells account for this share of its fluid, within this many pore volumes
/// of throughput. Anything slower is rounding error in the flux.
constexpr double least_share = 1e-3;
constexpr double longest_flight = 1e6;
/// Fluid decays over this many pore volumes of throughput, so that closed loops have a solution.
constexpr double lifetime = 1e13;

/// For each start's tracer, one sweep finds its share c of every place, and a second with the
/// source (volume c) finds c times its age. At an end, rate times age is the volume passed through.
class Tracing {
 public:
  Tracing(const FrozenFlow& flow, FlowOrder::Direction direction, double pore_volume)
      : stream_(flow, direction),
        cell_count_(static_cast<Index>(flow.pore_volume.size())),
        places_(stream_.order.size()),
        removal_(stream_.sink) {
    const double throughput = std::accumulate(removal_.begin(), removal_.end(), 0.0);
    decay_ = throughput / pore_volume / lifetime;
    for (std::size_t place = 0; place < removal_.size(); ++place) {
      removal_[place] += decay_ * stream_.volume[place];
    }
  }

  /// Fills `rate` and `volume` too, if given, by start and end.
  WellSide run(Pairs* rate, Pairs* volume) {
    WellSide side;
    std::vector<Tracers> values;
    for (std::size_t batch = 0; batch < stream_.batch_count(); ++batch) {
      const std::size_t first = batch * tracers_per_sweep;
      values.assign(places_.size(), Tracers{});
      for (std::size_t t = 0; t < stream_.batch_size(batch); ++t) {
        side.rate.push_back(stream_.start_rate(first + t));
        for (const Index node : stream_.starts[first + t]) {
          const Index place = stream_.order.place(node);
          values[place][t] = stream_.source[place] > 0.0 ? 1.0 : 0.0;
        }
      }
      advect(stream_.order, stream_.source, removal_, values);
      collect(batch, values, rate);
      const Tracers held = add_shares(first, values);
      side.volume.insert(side.volume.end(), held.begin(), held.begin() + stream_.batch_size(batch));

      advect(stream_.order, stream_.volume, removal_, values);
      collect(batch, values, volume);
      for (std::size_t place = 0; place < places_.size(); ++place) {
        places_[place].age += std::reduce(values[place].begin(), values[place].end());
      }
    }
    describe_cells(side);
    return side;
  }

 private:
  struct Place {
    double share = 0.0;
    double age = 0.0;  ///< Times the share.
    float largest_share = 0.0F;
    Index region = no_index;
  };

  void collect(std::size_t batch, std::span<const Tracers> values, Pairs* pairs) const {
    for (std::size_t end = 0; pairs != nullptr && end < stream_.ends.size(); ++end) {
      const Tracers arriving = stream_.arriving(end, values);
      for (std::size_t t = 0; t < stream_.batch_size(batch); ++t) {
        (*pairs)(batch * tracers_per_sweep + t, end) = arriving[t];
      }
    }
  }

  /// Returns the volume that each tracer fills.
  Tracers add_shares(std::size_t first, std::span<const Tracers> values) {
    Tracers held{};
    for (std::size_t at = 0; at < places_.size(); ++at) {
      const Tracers& shares = values[at];
      for (std::size_t t = 0; t < tracers_per_sweep; ++t) held[t] += stream_.volume[at] * shares[t];
      Place& place = places_[at];
      place.share += std::reduce(shares.begin(), shares.end());
      const auto* largest = std::ranges::max_element(shares);
      if (*largest <= place.largest_share) continue;
      place.largest_share = static_cast<float>(*largest);
      place.region = static_cast<Index>(first + (largest - shares.begin()));
    }
    return held;
  }

  void describe_cells(WellSide& side) const {
    side.time_of_flight.assign(cell_count_, undefined);
    side.region.assign(cell_count_, undefined);
    const double longest = longest_flight / (decay_ * lifetime);
    for (Index cell = 0; cell < cell_count_; ++cell) {
      const Index at = stream_.order.place(cell);
      const Place& place = places_[at];
      if (place.share >= least_share && place.age <= longest * place.share) {
        side.time_of_flight[cell] = place.age / place.share;
        side.region[cell] = place.region;
      } else {
        side.unreached_volume += stream_.volume[at];
      }
    }
  }

  Stream stream_;
  Index cell_count_;
  std::vector<Place> places_;
  std::vector<double> removal_;
  double decay_ = 0.0;
};

struct Capacity {
  double volume = 0.0;
  double flow = 0.0;
};

/// The cells' volumes and their volumes over travel times, in bins of that time 0.4% wide.
std::vector<Capacity> bin_by_travel_time(const FlowDiagnostics& diagnostics,
                                         std::span<const double> pore_volume) {
  const auto time = [&](std::size_t cell) {
    return diagnostics.injectors.time_of_flight[cell] + diagnostics.producers.time_of_flight[cell];
  };
  const auto bin = [](double value) { return std::bit_cast<std::uint64_t>(value) >> 44; };
  double shortest = std::numeric_limits<double>::max();
  double longest = 0.0;
  for (std::size_t cell = 0; cell < pore_volume.size(); ++cell) {
    if (!(time(cell) > 0.0)) continue;
    shortest = std::min(shortest, time(cell));
    longest = std::max(longest, time(cell));
  }
  if (longest < shortest) return {};

  std::vector<Capacity> bins(bin(longest) - bin(shortest) + 1);
  for (std::size_t cell = 0; cell < pore_volume.size(); ++cell) {
    if (!(time(cell) > 0.0)) continue;
    Capacity& capacity = bins[bin(time(cell)) - bin(shortest)];
    capacity.volume += pore_volume[cell];
    capacity.flow += pore_volume[cell] / time(cell);
  }
  std::erase_if(bins, [](const Capacity& capacity) { return capacity.flow == 0.0; });
  return bins;
}

/// Shook and Mitchell's curves: t = dPhi / dF, and sweep = Phi + (1 - F) t.
CapacityCurve capacity_curve(std::span<const Capacity> bins, double pore_volume) {
  if (bins.empty()) return {};
  constexpr double spacing = 0.01;
  double total_flow = 0.0;
  for (const Capacity& bin : bins) total_flow += bin.flow;

  CapacityCurve curve{{0.0}, {0.0}, {0.0}, {0.0}};
  double storage = 0.0, flow = 0.0, area = 0.0;
  for (const Capacity& bin : bins) {
    const double width = bin.volume / pore_volume;
    const double rise = bin.flow / total_flow;
    area += width * (flow + 0.5 * rise);
    storage += width;
    flow += rise;
    const bool at_an_end = &bin == &bins.front() || &bin == &bins.back();
    if (!at_an_end && storage + flow < curve.storage.back() + curve.flow.back() + spacing) continue;
    curve.storage.push_back(storage);
    curve.flow.push_back(flow);
    curve.pore_volumes_injected.push_back(width / rise);
    curve.sweep.push_back(storage + (1.0 - flow) * width / rise);
  }
  curve.lorenz = std::max(0.0, 2.0 * (area + 1.0 - storage) - 1.0);
  return curve;
}

}  // namespace

double CapacityCurve::sweep_at(double pore_volumes) const {
  if (sweep.empty()) return undefined;
  const auto& time = pore_volumes_injected;
  const std::size_t next = std::ranges::upper_bound(time, pore_volumes) - time.begin();
  if (next == time.size()) return sweep.back();
  return std::lerp(sweep[next - 1], sweep[next],
                   (pore_volumes - time[next - 1]) / (time[next] - time[next - 1]));
}

FlowDiagnostics diagnose(const FrozenFlow& flow) {
  FlowDiagnostics result;
  result.pore_volume = std::accumulate(flow.pore_volume.begin(), flow.pore_volume.end(), 0.0);
  result.rate = result.volume = Pairs(flow.wells, 0.0);
  parallel_for(2, [&](std::size_t task) {
    using enum FlowOrder::Direction;
    if (task == 0) {
      result.injectors =
          Tracing(flow, with_flux, result.pore_volume).run(&result.rate, &result.volume);
    } else {
      result.producers = Tracing(flow, against_flux, result.pore_volume).run(nullptr, nullptr);
    }
  });
  result.capacity =
      capacity_curve(bin_by_travel_time(result, flow.pore_volume), result.pore_volume);
  return result;
}

}  // namespace porograph::connectivity
