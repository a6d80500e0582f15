#include <fmt/core.h>
#include <fnmatch.h>

#include <cmath>
#include <opm/input/eclipse/Deck/DeckSection.hpp>
#include <opm/input/eclipse/EclipseState/Grid/FaultCollection.hpp>
#include <opm/input/eclipse/EclipseState/Grid/NNC.hpp>
#include <opm/input/eclipse/EclipseState/Grid/TransMult.hpp>

#include "core/parallel.hpp"
#include "deck/opm/reservoir.hpp"
#include "model/face_layout.hpp"

namespace porograph::deck {
namespace {

using Opm::FaceDir::DirEnum;
constexpr std::array<DirEnum, 3> forward{DirEnum::XPlus, DirEnum::YPlus, DirEnum::ZPlus};
constexpr std::array<DirEnum, 3> backward{DirEnum::XMinus, DirEnum::YMinus, DirEnum::ZMinus};

struct Link {
  Index from;
  Index to;
  double transmissibility;

  Link(Index a, Index b, double value)
      : from(std::min(a, b)), to(std::max(a, b)), transmissibility(value) {}
  bool operator<(const Link& other) const {
    return std::tie(from, to) < std::tie(other.from, other.to);
  }
};

void apply_faults(const Reservoir& reservoir, Opm::TransMult& multipliers) {
  Opm::FaultCollection faults(Opm::GRIDSection(reservoir.input.keywords), reservoir.grid);
  for (const Opm::DeckKeyword* keyword : reservoir.input.keywords.getKeywordList("MULTFLT")) {
    for (const Opm::DeckRecord& record : *keyword) {
      const std::string pattern = record.getItem(0).get<std::string>(0);
      bool found = false;
      for (std::size_t n = 0; n < faults.size(); ++n) {
        if (fnmatch(pattern.c_str(), faults.getFault(n).getName().c_str(), 0) != 0) continue;
        faults.getFault(n).setTransMult(record.getItem(1).get<double>(0));
        found = true;
      }
      if (found) continue;
      throw InputError(fmt::format("{}: MULTFLT names the fault {}, which FAULTS does not define",
                                   place_of(*keyword), pattern));
    }
  }
  multipliers.applyMULTFLT(faults);
}

/// Nothing if the deck has no multipliers.
std::optional<Opm::TransMult> read_multipliers(const Reservoir& reservoir) {
  const Input& input = reservoir.input;
  std::optional<Opm::TransMult> multipliers(std::in_place, reservoir.grid, input.keywords,
                                            reservoir.properties);
  bool any = input.has("MULTFLT") || input.has("MULTREGT");
  for (int axis = 0; axis < 3; ++axis) {
    for (const bool back : {false, true}) {
      const std::string name = fmt::format("MULT{}{}", "XYZ"[axis], back ? "-" : "");
      if (reservoir.values(name).empty()) continue;
      std::vector<double> values = reservoir.properties.has_double(name)
                                       ? reservoir.properties.get_global_double(name)
                                       : std::vector<double>(reservoir.cell_at.size(), 1.0);
      for (std::size_t cell = 0; cell < reservoir.replaced(name).size(); ++cell)
        values[reservoir.box_index[cell]] = reservoir.replaced(name)[cell];
      multipliers->applyMULT(values, (back ? backward : forward)[axis]);
      any = true;
    }
  }
  if (!any) return {};
  apply_faults(reservoir, *multipliers);
  return multipliers;
}

/// Two-point transmissibilities from geometry, as OPM Flow has them. Each side gives
/// K NTG |A.d| / d.d, where A is the shared area and d runs from the cell's centre to that of its
/// own face; NTG counts only sideways. The two sides add as resistances.
class Connector {
 public:
  explicit Connector(const Reservoir& reservoir)
      : reservoir_(reservoir),
        geometry_(reservoir.geometry),
        net_share_(reservoir.values("NTG")),
        multipliers_(read_multipliers(reservoir)) {
    for (int axis = 0; axis < 3; ++axis) {
      permeability_[axis] = reservoir.values(fmt::format("PERM{}", "XYZ"[axis]));
    }
  }

  /// Adds the links from a cell to the next columns along i and j, and downwards.
  void connect(Index cell, std::vector<Link>& links) const {
    const Ijk ijk = reservoir_.ijk(cell);
    const Hexahedron shape = geometry_.cell(ijk);
    const auto link = [&](Ijk neighbour, int axis, Point area) {
      const Index other = reservoir_.cell_at[geometry_.index(neighbour)];
      if (other == no_index) return;
      const double near = half(cell, shape, axis, area);
      const double far = half(other, geometry_.cell(neighbour), axis, area);
      const double both = near > 1e-30 && far > 1e-30 ? near * far / (near + far) : 0.0;
      links.emplace_back(cell, other, both * multiplier(ijk, neighbour, axis));
    };
    for (int axis = 0; axis < 2; ++axis) {
      if (ijk[axis] + 1 == geometry_.size()[axis]) continue;
      geometry_.overlaps(ijk, axis,
                         [&](Ijk neighbour, Point area) { link(neighbour, axis, area); });
    }
    if (const std::optional<Ijk> lower = cell_below(ijk)) link(*lower, 2, shape.bottom_area());
  }

 private:
  double half(Index cell, const Hexahedron& shape, int axis, Point area) const {
    const Point reach = 0.5 * shape.span(axis);
    const double net = axis < 2 && !net_share_.empty() ? net_share_[cell] : 1.0;
    return permeability_[axis][cell] * net * std::abs(dot(area, reach)) / dot(reach, reach);
  }

  /// The next cell down, if it touches this one or PINCH bridges what lies between.
  std::optional<Ijk> cell_below(Ijk upper) const {
    const Opm::EclipseGrid& grid = reservoir_.grid;
    int removed = 0;
    int thick_removed = 0;
    bool blocked = false;
    for (Ijk lower = upper; ++lower[2] < geometry_.size()[2];) {
      const Index at = geometry_.index(lower);
      if (reservoir_.cell_at[at] != no_index) {
        const bool gaps_allowed = grid.getPinchGapMode() == Opm::PinchMode::GAP;
        const bool bridged = removed > 0 && !blocked && (gaps_allowed || thick_removed <= 1);
        return bridged || geometry_.touches(upper, lower) ? std::optional(lower) : std::nullopt;
      }
      if (!grid.isPinchActive()) break;
      const bool thick = grid.getCellThickness(at) > grid.getPinchThresholdThickness();
      if (reservoir_.below_minpv(at)) {
        ++removed;
        thick_removed += thick ? 1 : 0;
      } else {
        blocked |= thick;
      }
    }
    return {};
  }

  double multiplier(Ijk from, Ijk to, int axis) const {
    if (!multipliers_) return 1.0;
    const Index first = geometry_.index(from);
    const Index second = geometry_.index(to);
    double leaving = multipliers_->getMultiplier(first, forward[axis]);
    if (axis == 2 && reservoir_.grid.getMultzOption() == Opm::PinchMode::ALL) {
      while (++from[2] < to[2]) {
        leaving = std::min(leaving, multipliers_->getMultiplier(geometry_.index(from), forward[2]));
      }
    }
    return leaving * multipliers_->getMultiplier(second, backward[axis]) *
           multipliers_->getRegionMultiplier(std::min(first, second), std::max(first, second),
                                             forward[axis]);
  }

  const Reservoir& reservoir_;
  const CornerPoints& geometry_;
  std::array<std::span<const double>, 3> permeability_;
  std::span<const double> net_share_;
  std::optional<Opm::TransMult> multipliers_;
};

std::vector<Link> geometric_links(const Reservoir& reservoir) {
  const Connector connector(reservoir);
  const std::size_t count = reservoir.cell_count();
  std::vector<std::vector<Link>> parts((count + range_length - 1) / range_length);
  parallel_ranges(count, [&](std::size_t begin, std::size_t end) {
    std::vector<Link>& part = parts[begin / range_length];
    part.reserve(3 * (end - begin));
    for (std::size_t cell = begin; cell < end; ++cell) connector.connect(cell, part);
  });
  std::vector<Link> links = std::move(parts[0]);
  links.reserve(3 * count);
  for (std::size_t part = 1; part < parts.size(); ++part) {
    links.insert(links.end(), parts[part].begin(), parts[part].end());
    parts[part] = std::vector<Link>();
  }
  if (!std::is_sorted(links.begin(), links.end())) std::stable_sort(links.begin(), links.end());
  return links;
}

/// OPM Flow 2022.10 bridges such cells even without PINCH.
void warn_of_barriers(const Reservoir& reservoir) {
  const Index layer = reservoir.geometry.size()[0] * reservoir.geometry.size()[1];
  for (const Index at : reservoir.box_index) {
    if (at + 2 * layer >= std::ssize(reservoir.cell_at)) return;
    if (!reservoir.below_minpv(at + layer)) continue;
    return reservoir.input.warnings.push_back(fmt::format(
        "{}: cells that MINPV removes, such as {}, stop vertical flow; add PINCH to bridge them",
        reservoir.input.place("MINPV"), cell_name(reservoir.geometry.ijk(at + layer))));
  }
}

/// The axis along which a link's cells are neighbours in the box, or -1.
int axis_of(const Link& link, const Reservoir& reservoir) {
  const Index gap = reservoir.box_index[link.to] - reservoir.box_index[link.from];
  const Ijk& size = reservoir.geometry.size();
  if (gap == 1 && size[0] > 1) return 0;
  if (gap == size[0] && size[1] > 1) return 1;
  return gap == size[0] * size[1] ? 2 : -1;
}

/// TRANX, TRANY and TRANZ.
void edit_neighbours(const Reservoir& reservoir, std::vector<Link>& links) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = fmt::format("TRAN{}", "XYZ"[axis]);
    if (!reservoir.properties.tran_active(name)) continue;
    std::vector<double> values(reservoir.grid.getNumActive());
    const auto value = [&](const Link& link) { return &values[reservoir.active_index[link.from]]; };
    for (const Link& link : links) {
      if (axis_of(link, reservoir) == axis) *value(link) = link.transmissibility;
    }
    reservoir.properties.apply_tran(name, values);
    for (Link& link : links) {
      if (axis_of(link, reservoir) != axis) continue;
      link.transmissibility = *value(link);
      if (link.transmissibility >= 0.0 && std::isfinite(link.transmissibility)) continue;
      reservoir.input.fail(name, fmt::format("{} is negative or not finite in cell {}", name,
                                             cell_name(reservoir.ijk(link.from))));
    }
  }
}

/// EDITNNC and NNC.
void edit_non_neighbours(const Reservoir& reservoir, std::vector<Link>& links) {
  const Opm::NNC given(reservoir.grid, reservoir.input.keywords);
  const auto link_of = [&](const Opm::NNCdata& nnc) {
    return Link(reservoir.cell_at[nnc.cell1], reservoir.cell_at[nnc.cell2], nnc.trans);
  };
  for (const Opm::NNCdata& nnc : given.edit()) {
    auto [link, end] = std::equal_range(links.begin(), links.end(), link_of(nnc));
    for (; link != end; ++link) link->transmissibility *= nnc.trans;
  }
  for (const Opm::NNCdata& nnc : given.input()) {
    const Link link = link_of(nnc);
    if (link.from != no_index && link.from != link.to) links.push_back(link);
  }
  if (!given.input().empty()) std::stable_sort(links.begin(), links.end());
}

/// The caller's TRANX, TRANY and TRANZ, which count faces as result files do.
void replace_neighbours(const Reservoir& reservoir, const CartesianLayout& layout,
                        std::span<Link> links) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto values = reservoir.replaced(fmt::format("TRAN{}", "XYZ"[axis]));
    for (std::size_t at = 0; at < links.size() && !values.empty(); ++at) {
      Link& link = links[at];
      if (static_cast<int>(kind_of({link.from, link.to}, layout)) != axis) continue;
      link.transmissibility = at > 0 && !(links[at - 1] < link) ? 0.0 : values[link.from];
    }
  }
}

}  // namespace

void read_faces(const Reservoir& reservoir, Grid& grid) {
  Input& input = reservoir.input;
  std::vector<Link> links = input.guard("GRID", [&] { return geometric_links(reservoir); });
  if (!input.has("PINCH")) warn_of_barriers(reservoir);
  input.guard("EDIT", [&] { edit_neighbours(reservoir, links); });
  input.guard("NNC", [&] { edit_non_neighbours(reservoir, links); });
  replace_neighbours(reservoir, grid.layout.value(), links);

  const double least_non_neighbour = 1e-6 * input.keywords.getActiveUnitSystem().to_si(
                                                Opm::UnitSystem::measure::transmissibility, 1.0);
  grid.faces.reserve(links.size());
  grid.transmissibility.reserve(links.size());
  for (const Link& link : links) {
    const bool neighbours = axis_of(link, reservoir) >= 0;
    if (!(link.transmissibility > (neighbours ? 0.0 : least_non_neighbour))) continue;
    if (!neighbours && input.has("NONNC")) {
      input.refuse("NONNC", "the grid has non-neighbour connections, which are always simulated");
    }
    if (grid.faces.empty() || grid.faces.back() != Edge{link.from, link.to}) {
      grid.faces.push_back({link.from, link.to});
      grid.transmissibility.push_back(0.0);
    }
    grid.transmissibility.back() += link.transmissibility;
  }
}

}  // namespace porograph::deck
