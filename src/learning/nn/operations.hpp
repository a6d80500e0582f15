#pragma once

#include "learning/nn/tape.hpp"

// Each of these records an operation on a tape, and returns its result.
namespace porograph::nn {

/// x weight + bias + base. `bias` is one row; it and `base` may be left out. The weight may itself
/// be computed: two layers with nothing between them fold into one.
Value linear(Tape& tape, Value x, Value weight, Value bias = {}, Value base = {});
Value linear(Tape& tape, Value x, const Linear& layer, Value base = {});

/// x / (1 + exp(-x)).
Value silu(Tape& tape, Value x);

/// Each row less its mean, over sqrt(variance + 1e-5), times gain plus bias. The width must be a
/// multiple of 8.
Value layer_norm(Tape& tape, Value x, const Normalisation& layer);

/// a + b, a - b and a b, entry by entry.
Value add(Tape& tape, Value a, Value b);
Value subtract(Tape& tape, Value a, Value b);
Value multiply(Tape& tape, Value a, Value b);

/// Each row of `x` times the one number in that row of `factor`.
Value scale_rows(Tape& tape, Value x, Value factor);

/// matrix x + base, where `base` may be left out.
Value mix(Tape& tape, const SparseRows& matrix, Value x, Value base = {});

/// For each edge, first[from] + second[to] + base. An edge layer thus applies its node weights once
/// a node.
Value join_ends(Tape& tape, const Graph& graph, Value first, Value second, Value base = {});

/// For each node i, the sum over its edges e, to neighbours j, of
/// silu(receiver[i] + sender[j] + edge[e]). No message is ever stored.
Value exchange(Tape& tape, const Graph& graph, Value receiver, Value sender, Value edge);

/// The `shortest_range` with which a Graph best shares `exchange` between threads.
inline constexpr Index exchange_range = 768;

}  // namespace porograph::nn
