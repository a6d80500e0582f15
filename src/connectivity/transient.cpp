#include "connectivity/transient.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace porograph::connectivity {
namespace {

constexpr double longest_horizon = 100.0;

/// Tracers marched in time. What passes from a to b with the flux passes from b to a against it,
/// at every step, so the side with fewer wells carries the tracers.
class March {
 public:
  March(const FrozenFlow& flow, const TracerOptions& options, TracerResponse& response)
      : backwards_((flow.wells.producers.size() + tracers_per_sweep - 1) / tracers_per_sweep <
                       (flow.wells.injectors.size() + tracers_per_sweep - 1) / tracers_per_sweep &&
                   !flow.wells.producers.empty()),
        stream_(flow,
                backwards_ ? FlowOrder::Direction::against_flux : FlowOrder::Direction::with_flux),
        options_(options),
        response_(response),
        last_rate_(flow.wells, 0.0) {}

  const Stream& stream() const { return stream_; }
  double injection(std::size_t a) const {
    return backwards_ ? stream_.end_rate(a) : stream_.start_rate(a);
  }

  /// Adds a batch's arrivals to the horizons' shares, and returns its mass error.
  double run(std::size_t batch, const Monitor& monitor) {
    const Index size = stream_.order.size();
    std::vector<Tracers> values(size);
    std::vector<double> supply(size), removal(size);
    std::vector<Index> outlets;
    for (Index place = 0; place < size; ++place) {
      if (stream_.sink[place] > 0.0) outlets.push_back(place);
    }

    Tracers gone{};
    const double last = std::ranges::max(options_.horizons);
    double from = 0.0;
    for (int step = 1; from < last; ++step) {
      monitor.progress("Following tracers", std::sqrt(from / last));
      const double to = std::pow(static_cast<double>(step) / options_.steps, 2);
      const double duration = (to - from) * response_.pore_volume_time;
      for (Index place = 0; place < size; ++place) {
        supply[place] = stream_.volume[place] * (1.0 / duration) + stream_.source[place];
        removal[place] = stream_.volume[place] * (1.0 / duration) + stream_.sink[place];
      }
      inject(batch, supply, duration, values);
      advect(stream_.order, supply, removal, values);
      for (const Index place : outlets) add(gone, duration * stream_.sink[place], values[place]);
      record(batch, values, from, to);
      from = to;
    }

    for (Index place = 0; place < size; ++place) add(gone, stream_.volume[place], values[place]);
    double error = 0.0;
    for (std::size_t t = 0; t < stream_.batch_size(batch); ++t) {
      const double rate = stream_.start_rate(batch * tracers_per_sweep + t);
      if (rate <= 0.0) continue;
      error = std::max(error, std::abs(gone[t] / (rate * from * response_.pore_volume_time) - 1.0));
    }
    return error;
  }

 private:
  static void add(Tracers& sum, double weight, const Tracers& values) {
    for (std::size_t t = 0; t < tracers_per_sweep; ++t) sum[t] += weight * values[t];
  }

  /// Mixes what the sources bring in one step with what their places hold.
  void inject(std::size_t batch, std::span<const double> supply, double duration,
              std::span<Tracers> values) const {
    for (Index place = 0; place < stream_.order.size(); ++place) {
      if (stream_.source[place] <= 0.0) continue;
      const double kept = stream_.volume[place] / (duration * supply[place]);
      for (double& value : values[place]) value *= kept;
    }
    for (std::size_t t = 0; t < stream_.batch_size(batch); ++t) {
      for (const Index node : stream_.starts[batch * tracers_per_sweep + t]) {
        const Index place = stream_.order.place(node);
        if (stream_.source[place] > 0.0) values[place][t] += stream_.source[place] / supply[place];
      }
    }
  }

  /// One step, from one number of pore volumes injected to another.
  void record(std::size_t batch, std::span<const Tracers> values, double from, double to) {
    const double last = std::ranges::max(options_.horizons);
    for (std::size_t end = 0; end < stream_.ends.size(); ++end) {
      const Tracers rates = stream_.arriving(end, values);
      for (std::size_t t = 0; t < stream_.batch_size(batch); ++t) {
        const std::size_t start = batch * tracers_per_sweep + t;
        const auto [a, b] = backwards_ ? std::pair(end, start) : std::pair(start, end);
        for (TracerResponse::Horizon& horizon : response_.horizons) {
          horizon.share(a, b) += rates[t] * (std::clamp(horizon.pore_volumes, from, to) - from);
        }
        const double production = backwards_ ? stream_.start_rate(b) : stream_.end_rate(b);
        const double level = options_.breakthrough_cut * production;
        const double before = std::exchange(last_rate_(a, b), rates[t]);
        if (rates[t] <= level || !std::isnan(response_.breakthrough(a, b))) continue;
        const double when = std::lerp(from, to, (level - before) / (rates[t] - before));
        if (when <= last) response_.breakthrough(a, b) = when * response_.pore_volume_time;
      }
    }
  }

  bool backwards_;
  Stream stream_;
  const TracerOptions& options_;
  TracerResponse& response_;
  Pairs last_rate_;
};

}  // namespace

void TracerOptions::validate() const {
  for (const double horizon : horizons) {
    if (horizon > 0.0 && horizon <= longest_horizon) continue;
    throw InputError(
        fmt::format("a horizon is {} pore volumes injected; expected more than 0 and at most {}",
                    horizon, longest_horizon));
  }
  if (!(breakthrough_cut > 0.0 && breakthrough_cut < 1.0)) {
    throw InputError(
        fmt::format("the breakthrough cut is {}; expected between 0 and 1", breakthrough_cut));
  }
  if (steps < 1 || steps > 100'000) {
    throw InputError(fmt::format("{} tracer steps were asked for; expected 1 to 100000", steps));
  }
}

TracerResponse tracer_response(const FrozenFlow& flow, const TracerOptions& options,
                               const Monitor& monitor) {
  options.validate();
  TracerResponse response;
  response.breakthrough = Pairs(flow.wells, undefined);
  if (options.horizons.empty()) return response;
  for (const double horizon : options.horizons) {
    response.horizons.push_back({horizon, Pairs(flow.wells, 0.0), {}});
  }

  March march(flow, options, response);
  double injection = 0.0;
  for (std::size_t a = 0; a < flow.wells.injectors.size(); ++a) injection += march.injection(a);
  if (injection > 0.0) {
    response.pore_volume_time =
        std::accumulate(flow.pore_volume.begin(), flow.pore_volume.end(), 0.0) / injection;
    std::vector<double> errors(march.stream().batch_count());
    parallel_for(errors.size(),
                 [&](std::size_t batch) { errors[batch] = march.run(batch, monitor); });
    response.mass_error = std::ranges::max(errors);
  }

  for (TracerResponse::Horizon& horizon : response.horizons) {
    for (std::size_t a = 0; a < horizon.share.injectors; ++a) {
      const double injected = march.injection(a) * horizon.pore_volumes;
      horizon.unrecovered.push_back(injected > 0.0 ? 1.0 - horizon.share.row_sum(a) / injected
                                                   : undefined);
    }
    horizon.share = horizon.share.row_shares();
  }
  return response;
}

}  // namespace porograph::connectivity
