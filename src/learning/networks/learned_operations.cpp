#include "learning/networks/learned_operations.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/lanes.hpp"
#include "core/simd.hpp"
#include "numerics/solver/dense_laplacian.hpp"

namespace porograph::nn {
namespace {

constexpr int lanes = lane_count;

LaneView* rows_of(View view) {
  return reinterpret_cast<LaneView*>(view.data);
}

float total(const LaneView& x) {
  return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
}

/// The first column of a matrix that has no other.
float& at(View column, Index row) {
  return column.data[std::ptrdiff_t{lanes} * row];
}

void start_from(View base, View out) {
  if (base) {
    std::copy_n(base.data, out.size(), out.data);
  } else {
    std::fill_n(out.data, out.size(), 0.0F);
  }
}

void pass_on(View gradient, View term) {
  for (Index row = 0; row < term.rows; ++row) rows_of(term)[row] += rows_of(gradient)[row];
}

struct Positive {
  static float value(float x) {
    const float size = std::abs(x) + std::sqrt(1.0F + x * x);
    return x < 0.0F ? 1.0F / size : size;
  }
  static float slope(float x) { return value(x) / std::sqrt(1.0F + x * x); }
};

struct Reciprocal {
  static float value(float x) { return x > 1e-18F ? 1.0F / x : 0.0F; }
  static float slope(float x) { return -value(x) * value(x); }
};

template <class Function>
constexpr Rule function_rule{[](const Tile& tile) {
                               const View x = tile.in(0), y = tile.out();
                               for (Index row = 0; row < y.rows; ++row)
                                 rows_of(y)[row] = LaneView{Function::value(at(x, row))};
                             },
                             [](const Tile& tile) {
                               const View x = tile.in(0), dx = tile.in_gradient(0),
                                          dy = tile.out_gradient();
                               for (Index row = 0; row < x.rows; ++row)
                                 at(dx, row) += at(dy, row) * Function::slope(at(x, row));
                             },
                             0, 0b1};

template <class Visit>
void for_links(const Links& links, const Visit& visit) {
  const auto count = static_cast<Index>(std::max(links.to.size(), links.from.size()));
  for (Index k = 0; k < count; ++k) {
    const Index to = links.to.empty() ? k : links.to[k];
    const Index from = links.from.empty() ? k : links.from[k];
    if (to != no_index && from != no_index) visit(k, to, from);
  }
}

// Inputs: weight, x, base.
POROGRAPH_KERNEL void carry_forward(const Tile& tile) {
  const View weight = tile.in(0);
  const LaneView* x = rows_of(tile.in(1));
  LaneView* y = rows_of(tile.out());
  start_from(tile.in(2), tile.out());
  for_links(tile.context<Links>(), [&](Index k, Index to, Index from) {
    y[to] += (weight ? at(weight, k) : 1.0F) * x[from];
  });
}

POROGRAPH_KERNEL void carry_backward(const Tile& tile) {
  const View weight = tile.in(0), d_weight = tile.in_gradient(0);
  const LaneView *x = rows_of(tile.in(1)), *dy = rows_of(tile.out_gradient());
  LaneView* dx = rows_of(tile.in_gradient(1));
  pass_on(tile.out_gradient(), tile.in_gradient(2));
  for_links(tile.context<Links>(), [&](Index k, Index to, Index from) {
    if (dx != nullptr) dx[from] += (weight ? at(weight, k) : 1.0F) * dy[to];
    if (d_weight) at(d_weight, k) += total(dy[to] * x[from]);
  });
}

/// y -= A x, with the weights and anchors of inputs 0 and 1.
void subtract_product(const Tile& tile, const LaneView* x, LaneView* y) {
  const View weight = tile.in(0), anchor = tile.in(1);
  const Edge* edges = tile.context<Ties>().edges.data();
  for (Index node = 0; node < anchor.rows; ++node) y[node] -= at(anchor, node) * x[node];
  for (Index e = 0; e < weight.rows; ++e) {
    const LaneView flow = at(weight, e) * (x[edges[e].from] - x[edges[e].to]);
    y[edges[e].from] -= flow;
    y[edges[e].to] += flow;
  }
}

/// Adds the gradient of -u' A v to that of inputs 0 and 1.
void pass_to_matrix(const Tile& tile, const LaneView* u, const LaneView* v) {
  const View d_weight = tile.in_gradient(0), d_anchor = tile.in_gradient(1);
  const Edge* edges = tile.context<Ties>().edges.data();
  for (Index node = 0; node < d_anchor.rows; ++node) at(d_anchor, node) -= total(u[node] * v[node]);
  for (Index e = 0; e < d_weight.rows; ++e) {
    const auto [from, to] = edges[e];
    at(d_weight, e) -= total((u[from] - u[to]) * (v[from] - v[to]));
  }
}

// Inputs: weight, anchor, x, base.
POROGRAPH_KERNEL void residual_forward(const Tile& tile) {
  start_from(tile.in(3), tile.out());
  subtract_product(tile, rows_of(tile.in(2)), rows_of(tile.out()));
}

POROGRAPH_KERNEL void residual_backward(const Tile& tile) {
  const LaneView* dy = rows_of(tile.out_gradient());
  pass_on(tile.out_gradient(), tile.in_gradient(3));
  if (const View dx = tile.in_gradient(2)) subtract_product(tile, dy, rows_of(dx));
  pass_to_matrix(tile, dy, rows_of(tile.in(2)));
}

/// Solves in place, with the weights and anchors of inputs 0 and 1.
void solve_columns(const Tile& tile, std::initializer_list<View> matrices) {
  const View weight = tile.in(0), anchor = tile.in(1);
  std::vector<Index> row_of_node(anchor.rows);
  std::iota(row_of_node.begin(), row_of_node.end(), 1);
  std::vector<float> weights(weight.rows), by_row(anchor.rows + 1);
  for (Index e = 0; e < weight.rows; ++e) weights[e] = at(weight, e);
  for (Index node = 0; node < anchor.rows; ++node) by_row[node + 1] = at(anchor, node);
  DenseLaplacian matrix;
  matrix.factor(tile.context<Ties>().edges, weights, row_of_node, by_row);
  for (const View x : matrices) {
    for (Index column = 0; column < x.width; ++column) {
      for (Index node = 0; node < x.rows; ++node) by_row[node + 1] = x(node, column);
      matrix.solve(row_of_node, by_row.data());
      for (Index node = 0; node < x.rows; ++node) x(node, column) = by_row[node + 1];
    }
  }
}

// Inputs: weight, anchor, rhs.
void solve_forward(const Tile& tile) {
  start_from(tile.in(2), tile.out());
  solve_columns(tile, {tile.out()});
}

/// A copy of a matrix, to work in.
struct Copy {
  explicit Copy(View of)
      : values(of.data, of.data + of.size()), view{values.data(), of.rows, of.width} {}
  std::vector<float> values;
  View view;
};

// A backward pass owns its output's gradient, and cannot read its output.
void solve_backward(const Tile& tile) {
  const Copy x(tile.in(2));
  const View adjoint = tile.out_gradient();
  solve_columns(tile, {x.view, adjoint});
  pass_on(adjoint, tile.in_gradient(2));
  pass_to_matrix(tile, rows_of(adjoint), rows_of(x.view));
}

/// Sweeps in place, with the weights and scales of inputs 0 and 1, and leaves out the last scaling.
template <bool Backwards>
void gather_along(const Tile& tile, LaneView* sum) {
  const View weight = tile.in(0), scale = tile.in(1);
  const std::vector<Sweep::Step>& steps = tile.context<Sweep>().steps;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    const auto [earlier, later, edge] = steps[Backwards ? steps.size() - 1 - k : k];
    const Index from = Backwards ? later : earlier;
    sum[Backwards ? earlier : later] += (at(weight, edge) * at(scale, from)) * sum[from];
  }
}

// Inputs: weight, scale, rhs.
template <bool Backwards>
POROGRAPH_KERNEL void sweep_forward(const Tile& tile) {
  const View scale = tile.in(1);
  LaneView* x = rows_of(tile.out());
  start_from(tile.in(2), tile.out());
  gather_along<Backwards>(tile, x);
  for (Index node = 0; node < scale.rows; ++node) x[node] *= at(scale, node);
}

template <bool Backwards>
POROGRAPH_KERNEL void pass_along(const Tile& tile, LaneView* x) {
  const View scale = tile.in(1), d_weight = tile.in_gradient(0), d_scale = tile.in_gradient(1);
  LaneView* adjoint = rows_of(tile.out_gradient());
  gather_along<Backwards>(tile, x);
  gather_along<!Backwards>(tile, adjoint);
  for (Index node = 0; node < scale.rows; ++node) {
    if (d_scale) at(d_scale, node) += total(adjoint[node] * x[node]);
    x[node] *= at(scale, node);
    adjoint[node] *= at(scale, node);
  }
  pass_on(tile.out_gradient(), tile.in_gradient(2));
  if (!d_weight) return;
  for (const auto [earlier, later, edge] : tile.context<Sweep>().steps) {
    at(d_weight, edge) +=
        total(Backwards ? adjoint[earlier] * x[later] : adjoint[later] * x[earlier]);
  }
}

template <bool Backwards>
void sweep_backward(const Tile& tile) {
  const Copy x(tile.in(2));
  pass_along<Backwards>(tile, rows_of(x.view));
}

/// to += from times the ratio of inputs 1 to 4.
POROGRAPH_KERNEL void add_by_ratio(const Tile& tile, View from, View to) {
  const LaneView *a = rows_of(tile.in(1)), *b = rows_of(tile.in(2));
  const LaneView *c = rows_of(tile.in(3)), *d = rows_of(tile.in(4));
  LaneView above{}, below{}, ratio{};
  for (Index row = 0; row < to.rows; ++row) {
    above += a[row] * b[row];
    below += c[row] * d[row];
  }
  for (int lane = 0; lane < lanes; ++lane) {
    ratio[lane] = below[lane] != 0.0F ? above[lane] / below[lane] : 0.0F;
  }
  for (Index row = 0; row < to.rows; ++row) rows_of(to)[row] += ratio * rows_of(from)[row];
}

void ratio_forward(const Tile& tile) {
  start_from({}, tile.out());
  add_by_ratio(tile, tile.in(0), tile.out());
}

void ratio_backward(const Tile& tile) {
  if (const View dx = tile.in_gradient(0)) add_by_ratio(tile, tile.out_gradient(), dx);
}

constexpr Rule carry_rule{carry_forward, carry_backward, 0, 0b11, true};
constexpr Rule residual_rule{residual_forward, residual_backward, 0, 0b111, true};
constexpr Rule solve_rule{solve_forward, solve_backward, 0, 0b111, true};
template <bool Backwards>
constexpr Rule sweep_rule{sweep_forward<Backwards>, sweep_backward<Backwards>, 0, 0b111, true};
constexpr Rule ratio_rule{ratio_forward, ratio_backward, 0, 0b11110, true};

}  // namespace

Value positive(Tape& tape, Value x) {
  return tape.record({&function_rule<Positive>, {x}}, x.rows, 1);
}

Value reciprocal(Tape& tape, Value x) {
  return tape.record({&function_rule<Reciprocal>, {x}}, x.rows, 1);
}

Value carry(Tape& tape, const Links& links, Index rows, Value weight, Value x, Value base) {
  return tape.record({&carry_rule, {weight, x, base}, &links}, rows, x.width);
}

Value residual(Tape& tape, const Ties& ties, Value weight, Value anchor, Value x, Value base) {
  return tape.record({&residual_rule, {weight, anchor, x, base}, &ties}, x.rows, x.width);
}

Value solve(Tape& tape, const Ties& ties, Value weight, Value anchor, Value rhs) {
  return tape.record({&solve_rule, {weight, anchor, rhs}, &ties}, rhs.rows, rhs.width);
}

Sweep::Sweep(std::span<const Edge> edges, std::span<const Index> row_of_node) {
  const auto in_order = [&](Index e) {
    const auto [from, to] = edges[e];
    return row_of_node[from] < row_of_node[to] ? Step{from, to, e} : Step{to, from, e};
  };
  // A counting sort by the earlier node's row.
  std::vector<Index> next(row_of_node.empty() ? 2 : std::ranges::max(row_of_node) + 2);
  for (Index e = 0; e < std::ssize(edges); ++e) ++next[row_of_node[in_order(e).earlier] + 1];
  const Index left_out = next[1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  steps.resize(edges.size());
  for (Index e = 0; e < std::ssize(edges); ++e) {
    const Step step = in_order(e);
    steps[next[row_of_node[step.earlier]]++] = step;
  }
  steps.erase(steps.begin(), steps.begin() + left_out);
}

Value sweep(Tape& tape, const Sweep& order, bool backwards, Value weight, Value scale, Value rhs) {
  const Rule* rule = backwards ? &sweep_rule<true> : &sweep_rule<false>;
  return tape.record({rule, {weight, scale, rhs}, &order}, rhs.rows, rhs.width);
}

Value scale_by_ratio(Tape& tape, Value x, Value a, Value b, Value c, Value d) {
  return tape.record({&ratio_rule, {x, a, b, c, d}}, x.rows, x.width);
}

}  // namespace porograph::nn
