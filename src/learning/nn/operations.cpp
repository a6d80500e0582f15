#include "learning/nn/operations.hpp"

#include <cassert>

#include "learning/nn/kernels.hpp"

namespace porograph::nn {
namespace {

Value entrywise(Tape& tape, const Rule& rule, Value a, Value b = {}) {
  assert(!b || a.width == b.width);
  return tape.record({&rule, {a, b}}, a.rows, a.width);
}

}  // namespace

Value linear(Tape& tape, Value x, Value weight, Value bias, Value base) {
  assert(x.width == weight.rows && (!bias || bias.width == weight.width));
  assert(!base || base.width == weight.width);
  Value transposed;
  if (tape.needs_gradient(x)) {
    transposed = tape.record({&kernels().transpose, {weight}}, weight.width, weight.rows);
  }
  return tape.record({&kernels().linear, {x, weight, bias, base, transposed}}, x.rows,
                     weight.width);
}

Value linear(Tape& tape, Value x, const Linear& layer, Value base) {
  const Value weight = tape.parameter(layer.weight);
  return linear(tape, x, weight, tape.parameter(layer.bias), base);
}

Value silu(Tape& tape, Value x) {
  return entrywise(tape, kernels().silu, x);
}

Value layer_norm(Tape& tape, Value x, const Normalisation& layer) {
  assert(x.width == padded(x.width) && x.width == layer.gain.width);
  return tape.record(
      {&kernels().layer_norm, {x, tape.parameter(layer.gain), tape.parameter(layer.bias)}}, x.rows,
      x.width);
}

Value add(Tape& tape, Value a, Value b) {
  return entrywise(tape, kernels().add, a, b);
}

Value subtract(Tape& tape, Value a, Value b) {
  return entrywise(tape, kernels().subtract, a, b);
}

Value multiply(Tape& tape, Value a, Value b) {
  return entrywise(tape, kernels().multiply, a, b);
}

Value scale_rows(Tape& tape, Value x, Value factor) {
  assert(factor.width == 1);
  return tape.record({&kernels().scale_rows, {x, factor}}, x.rows, x.width);
}

Value mix(Tape& tape, const SparseRows& matrix, Value x, Value base) {
  assert(!base || base.width == x.width);
  return tape.record({&kernels().mix, {x, base}, &matrix}, matrix.rows(), x.width);
}

Value join_ends(Tape& tape, const Graph& graph, Value first, Value second, Value base) {
  assert(first.rows == graph.node_count() && second.rows == graph.node_count());
  return tape.record({&kernels().join_ends, {first, second, base}, &graph}, graph.edge_count(),
                     first.width);
}

Value exchange(Tape& tape, const Graph& graph, Value receiver, Value sender, Value edge) {
  assert(receiver.rows == graph.node_count() && sender.rows == graph.node_count());
  return tape.record({&kernels().exchange, {receiver, sender, edge}, &graph, &graph},
                     graph.node_count(), receiver.width);
}

}  // namespace porograph::nn
