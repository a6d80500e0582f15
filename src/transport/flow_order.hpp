#pragma once

#include <span>
#include <vector>

#include "core/index.hpp"
#include "core/memory.hpp"

namespace porograph {

/// The nodes of a graph in the order that a flux passes them. A node's number in that order is its
/// place. All that flows into a place comes from earlier places, or from its own cycle.
class FlowOrder {
 public:
  enum class Direction { with_flux, against_flux };
  struct Inflow {
    Index from;  ///< A place.
    Index edge;
    double rate;  ///< Above zero.
  };
  /// A strongly connected block of two or more places, ordered so that most flow runs forwards.
  struct Cycle {
    Index begin;
    Index end;
  };

  FlowOrder(Index node_count, std::span<const Edge> edges, std::span<const double> flux,
            Direction direction = Direction::with_flux);

  /// Only each node's place, which costs less.
  static LargeVector<Index> places(Index node_count, std::span<const Edge> edges,
                                   std::span<const double> flux);

  Index size() const { return static_cast<Index>(node_.size()); }
  Index node(Index place) const { return node_[place]; }
  Index place(Index node) const { return place_[node]; }
  std::span<const Inflow> inflows(Index place) const {
    return {inflows_.data() + first_[place], inflows_.data() + first_[place + 1]};
  }
  /// The sum over the edges that leave a place.
  double outflow(Index place) const { return outflow_[place]; }
  std::span<const Cycle> cycles() const { return cycles_; }

  /// A field of the nodes by place; one that is too short goes on with zeros.
  std::vector<double> by_place(std::span<const double> by_node) const;

 private:
  FlowOrder() = default;
  void sort(Index node_count, std::span<const Edge> edges, std::span<const double> flux,
            double sign);
  void gather_inflows(std::span<const Edge> edges, std::span<const double> flux, double sign);
  void find_blocks();
  void order_within(Cycle cycle);
  void renumber();

  LargeVector<Index> node_;
  LargeVector<Index> place_;
  LargeVector<Index> first_;
  LargeVector<Inflow> inflows_;
  LargeVector<double> outflow_;
  std::vector<Cycle> cycles_;
};

}  // namespace porograph
