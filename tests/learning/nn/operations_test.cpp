#include "learning/nn/operations.hpp"

#include <gtest/gtest.h>

#include <Eigen/Core>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "learning/nn/finite_differences.hpp"
#include "learning/nn/kernels.hpp"

namespace porograph::nn {
namespace {

using Dense = Eigen::MatrixXd;

Matrix random_matrix(Index rows, Index width, std::uint64_t seed) {
  Random random(seed);
  Matrix matrix(rows, width);
  for (Index row = 0; row < rows; ++row) {
    for (Index i = 0; i < width; ++i) matrix(row, i) = static_cast<float>(random.normal());
  }
  return matrix;
}

template <class Rows>
Dense dense(const Rows& values, Index rows, Index width) {
  return Dense::NullaryExpr(rows, width, [&](Index row, Index i) { return values(row, i); });
}

Dense dense(View view) {
  return dense(view, view.rows, view.width);
}

/// A band of neighbours, so that distant ranges of edges share no node.
Graph band(Index nodes) {
  std::vector<Edge> edges;
  for (Index node = 0; node < nodes; ++node) {
    if (node + 1 < nodes) edges.push_back({node, node + 1});
    if (node + 5 < nodes) edges.push_back({node + 5, node});
  }
  return {nodes, edges};
}

/// A model that uses every operation, shared weights and folded weights.
struct Model {
  explicit Model(Index nodes) : graph(band(nodes)), x(random_matrix(nodes, 3, 1)) {
    std::vector<Index> group(nodes);
    for (Index node = 0; node < nodes; ++node) group[node] = node == 2 ? no_index : node / 4;
    pool = SparseRows::segment_mean(group, (nodes + 3) / 4);
    spread = SparseRows::gather(group);
    parameters.initialise(1);
    for (Index i = 0; i < 8; ++i) parameters.values()[norm.bias.offset + i] = 0.1F;
  }

  double run(Tape::Mode mode) {
    tape.start(parameters, mode);
    input = tape.input(x, true);
    Value h = linear(tape, input, encoder);
    for (int round = 0; round < 2; ++round) {
      const Value sent = linear(tape, h, square);
      const Value edge = silu(tape, join_ends(tape, graph, h, sent));
      const Value heard = exchange(tape, graph, h, sent, edge);
      const Value folded = linear(tape, tape.parameter(square.weight), square);
      h = layer_norm(tape, linear(tape, heard, folded, {}, h), norm);
      h = mix(tape, spread, silu(tape, mix(tape, pool, h)), multiply(tape, h, sent));
    }
    h = subtract(tape, scale_rows(tape, h, linear(tape, h, head)), add(tape, h, h));
    const Value link = join_ends(tape, graph, h, h, join_ends(tape, graph, h, silu(tape, h)));
    output = linear(tape, link, head);
    tape.forward({output});
    double loss = 0.0;
    for (Index row = 0; row < output.rows; ++row) {
      loss += std::sin(row) * tape.value(output)(row);
      if (tape.training()) tape.gradient(output)(row) = static_cast<float>(std::sin(row));
    }
    return loss;
  }

  Graph graph;
  Matrix x;
  SparseRows pool, spread;
  Parameters parameters;
  Linear encoder = parameters.add_linear("encoder", 3, 8);
  Linear square = parameters.add_linear("square", 8, 8);
  Linear head = parameters.add_linear("head", 8, 1);
  Normalisation norm = parameters.add_normalisation("norm", 8);
  Tape tape;
  Value input, output;
};

/// Runs with the processor's best kernels, and with the portable ones.
struct Operations : ::testing::TestWithParam<bool> {
  void SetUp() override { use_portable_kernels(GetParam()); }
  void TearDown() override { use_portable_kernels(false); }
};
INSTANTIATE_TEST_SUITE_P(Portable, Operations, ::testing::Bool());

TEST_P(Operations, LinearAndItsGradientsAgreeWithEigenAtEveryWidth) {
  for (const Index width : {1, 8, 13, 24, 32, 40, 48, 56, 100}) {
    constexpr Index rows = 101, inputs = 11;
    Parameters parameters;
    const Linear layer = parameters.add_linear("layer", inputs, width);
    parameters.initialise(width);
    const Matrix x = random_matrix(rows, inputs, 1), slopes = random_matrix(rows, width, 2);
    Tape tape;
    tape.start(parameters, Tape::Mode::training);
    const Value input = tape.input(x, true), y = linear(tape, input, layer);
    tape.forward({y});
    const auto part = [](std::span<float> buffer, Parameter place) {
      return dense({buffer.data() + place.offset, place.rows, place.width});
    };
    const Dense w = part(parameters.values(), layer.weight), dy = dense(slopes, rows, width);
    const Dense expected =
        dense(x, rows, inputs) * w + part(parameters.values(), layer.bias).replicate(rows, 1);
    EXPECT_TRUE(dense(tape.value(y)).isApprox(expected, 1e-6)) << width;

    std::copy_n(slopes.data(), tape.gradient(y).size(), tape.gradient(y).data);
    Floats gradient(parameters.values().size());
    tape.backward(gradient);
    EXPECT_TRUE(dense(tape.gradient(input)).isApprox(dy * w.transpose(), 1e-6));
    EXPECT_TRUE(
        part(gradient, layer.weight).isApprox(dense(x, rows, inputs).transpose() * dy, 1e-6));
    EXPECT_TRUE(part(gradient, layer.bias).isApprox(dy.colwise().sum(), 1e-5));
  }
}

TEST_P(Operations, SiluIsRightToSinglePrecisionEverywhere) {
  Matrix x(4002, 1);
  for (Index row = 0; row < 4000; ++row) x(row) = static_cast<float>(row - 2000) / 20.0F;
  x(4000) = 1e10F;
  x(4001) = -1e10F;
  const Parameters none;
  Tape tape;
  tape.start(none, Tape::Mode::inference);
  const Value y = silu(tape, tape.input(x));
  tape.forward({y});
  for (Index row = 0; row < x.rows(); ++row) {
    const double exact = x(row) / (1.0 + std::exp(-static_cast<double>(x(row))));
    ASSERT_NEAR(tape.value(y)(row), exact, 4e-7 * std::abs(exact) + 1e-9) << x(row);
  }
}

TEST_P(Operations, ExchangeSendsAMessageEachWay) {
  const Graph graph(3, std::vector<Edge>{{0, 1}});
  const Matrix receiver = random_matrix(3, 1, 1), sender = random_matrix(3, 1, 2);
  const Matrix edge = random_matrix(1, 1, 3);
  const Parameters none;
  Tape tape;
  tape.start(none, Tape::Mode::inference);
  const Value y = exchange(tape, graph, tape.input(receiver), tape.input(sender), tape.input(edge));
  tape.forward({y});
  for (const Index node : {0, 1}) {
    const double sum = receiver(node) + sender(1 - node) + edge(0);
    EXPECT_NEAR(tape.value(y)(node), sum / (1.0 + std::exp(-sum)), 1e-6);
  }
  EXPECT_EQ(tape.value(y)(2), 0.0F);
}

TEST_P(Operations, EveryGradientAgreesWithFiniteDifferences) {
  Model model(59);
  model.run(Tape::Mode::training);
  Floats gradient(model.parameters.values().size());
  model.tape.backward(gradient);
  const View slopes = model.tape.gradient(model.input);
  const Floats input_gradient(slopes.data, slopes.data + slopes.size());
  const auto loss = [&] { return model.run(Tape::Mode::inference); };
  testing::expect_gradient(model.parameters.values(), gradient, loss, 5e-3);
  testing::expect_gradient({&model.x(0), input_gradient.size()}, input_gradient, loss, 5e-3);
}

TEST(Tape, GivesTheSameBitsInEitherModeAndOnAnyThreads) {
  Model model(9000);
  double alone = 0.0;
  with_threads(1, [&] { alone = model.run(Tape::Mode::inference); });
  EXPECT_EQ(model.run(Tape::Mode::inference), alone);
  EXPECT_EQ(model.run(Tape::Mode::training), alone);
}

TEST(Tape, InfersInLittleMemoryAndStopsGrowing) {
  Model model(9000);
  for (int run = 0; run < 3; ++run) model.run(Tape::Mode::inference);
  const std::size_t bytes = model.tape.bytes();
  EXPECT_LE(bytes, sizeof(float) * 9000 * 8 * 8);
  model.run(Tape::Mode::inference);
  EXPECT_EQ(model.tape.bytes(), bytes);
}

}  // namespace
}  // namespace porograph::nn
