#pragma once

#include <span>
#include <vector>

#include "learning/nn/tape.hpp"

// Multigrid's operations on a tape, with gradients for their weights as well as their vectors.
// Weights have one column, and vectors at most eight. Arguments must last until the tape has run.
namespace porograph::nn {

/// x + sqrt(1 + x^2), of one column: like exp(x) near zero, always positive, and slow to grow.
Value positive(Tape& tape, Value x);

/// 1 / x of one column, and 0 for 0.
Value reciprocal(Tape& tape, Value x);

/// Entry k of a sparse matrix lies in row `to[k]` and column `from[k]`. An empty list stands for k
/// itself, and an entry with a `no_index` is left out.
struct Links {
  std::span<const Index> to, from;
};

/// matrix x + base, in `rows` rows. No `weight` means ones, and `base` may be left out.
Value carry(Tape& tape, const Links& links, Index rows, Value weight, Value x, Value base = {});

/// The edges of a graph with weights w: (A x)_i = anchor_i x_i + sum of w_e (x_i - x_j).
struct Ties {
  std::span<const Edge> edges;
};

/// base - A x, where `base` may be left out.
Value residual(Tape& tape, const Ties& ties, Value weight, Value anchor, Value x, Value base = {});

/// A^-1 rhs, by a dense factor.
Value solve(Tape& tape, const Ties& ties, Value weight, Value anchor, Value rhs);

/// The edges of a Gauss-Seidel sweep, each from its earlier node to its later one.
struct Sweep {
  /// Nodes in row 0 are left out.
  Sweep(std::span<const Edge> edges, std::span<const Index> row_of_node);

  struct Step {
    Index earlier, later, edge;
  };
  std::vector<Step> steps;
};

/// Solves (1 / scale - L) x = rhs, with L the weights to earlier nodes or, `backwards`, later ones.
Value sweep(Tape& tape, const Sweep& order, bool backwards, Value weight, Value scale, Value rhs);

/// Each column of x times (a . b) / (c . d) of that column. No gradient passes through the ratio:
/// for the lengths of conjugate gradients, which are optimal, none is needed.
Value scale_by_ratio(Tape& tape, Value x, Value a, Value b, Value c, Value d);

}  // namespace porograph::nn
