#include "learning/nn/kernels.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <numbers>

// Highway compiles this file once for AVX2 and once for any processor. Wider vectors would not
// divide the rows.
#define HWY_DISABLED_TARGETS (HWY_AVX3_DL | HWY_AVX3 | HWY_SSE4 | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "learning/nn/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#define POROGRAPH_UNROLL _Pragma("GCC unroll 8")

HWY_BEFORE_NAMESPACE();
namespace porograph::nn::HWY_NAMESPACE {
namespace {

#include "learning/nn/vector_math.inl"

/// to += factor from.
HWY_INLINE void add_scaled(float factor, const float* from, float* to, std::ptrdiff_t size) {
  for (std::ptrdiff_t i = 0; i < size; i += lanes) {
    store(hn::MulAdd(all(factor), load(from + i), load(to + i)), to + i);
  }
}

/// Passes a gradient on to a term of a sum.
void pass_on(View gradient, View term, float factor = 1.0F) {
  if (term) add_scaled(factor, gradient.data, term.data, term.size());
}

void start_from(View base, View out) {
  if (base) {
    std::copy_n(base.data, out.size(), out.data);
  } else {
    std::fill_n(out.data, out.size(), 0.0F);
  }
}

const Edge* edges_of(const Tile& tile) {
  return tile.context<Graph>().edges().data() + tile.begin();
}

// Inputs: x, weight, bias, base, the weight's transpose.
void linear_forward(const Tile& tile) {
  const View x = tile.in(0);
  multiply_matrices(
      {x.data, x.stride(), 1, tile.in(1), tile.out(), tile.in(2).data, tile.in(3).data});
}

void linear_backward(const Tile& tile) {
  const View x = tile.in(0), dy = tile.out_gradient();
  if (const View dx = tile.in_gradient(0)) {
    multiply_matrices({dy.data, dy.stride(), 1, tile.in(4), dx, nullptr, dx.data});
  }
  if (const View dw = tile.in_gradient(1)) {
    multiply_matrices({x.data, 1, x.stride(), dy, dw, nullptr, dw.data});
  }
  if (const View db = tile.in_gradient(2)) {
    const float one = 1.0F;
    multiply_matrices({&one, 0, 0, dy, db, nullptr, db.data});
  }
  pass_on(dy, tile.in_gradient(3));
}

void transpose_forward(const Tile& tile) {
  const View x = tile.in(0), y = tile.out();
  for (Index row = 0; row < y.rows; ++row) {
    float* to = y.row(row);
    for (Index column = 0; column < y.width; ++column) to[column] = x(column, row);
    std::fill(to + y.width, to + y.stride(), 0.0F);
  }
}

void silu_forward(const Tile& tile) {
  const View x = tile.in(0), y = tile.out();
  for (std::ptrdiff_t i = 0; i < x.size(); i += lanes) store(silu_of(load(x.data + i)), y.data + i);
}

void silu_backward(const Tile& tile) {
  const View x = tile.in(0), dx = tile.in_gradient(0), dy = tile.out_gradient();
  for (std::ptrdiff_t i = 0; i < x.size(); i += lanes) {
    accumulate(load(dy.data + i) * silu_slope(load(x.data + i)), dx.data + i);
  }
}

/// Turns a row into (x - mean) / deviation.
struct Standardiser {
  Vector mean, scale;
};

HWY_INLINE Standardiser standardise(const float* x, Index width) {
  const Vector share = all(1.0F / static_cast<float>(width));
  Vector sum = hn::Zero(tag), squares = hn::Zero(tag);
  for (Index i = 0; i < width; i += lanes) sum += load(x + i);
  const Vector mean = total(sum) * share;
  for (Index i = 0; i < width; i += lanes) {
    squares = hn::MulAdd(load(x + i) - mean, load(x + i) - mean, squares);
  }
  return {mean, all(1.0F) / hn::Sqrt(hn::MulAdd(total(squares), share, all(1e-5F)))};
}

// Inputs: x, gain, bias.
void layer_norm_forward(const Tile& tile) {
  const View x = tile.in(0), y = tile.out();
  const float *gain = tile.in(1).data, *bias = tile.in(2).data;
  for (Index row = 0; row < x.rows; ++row) {
    const Standardiser by = standardise(x.row(row), x.width);
    for (Index i = 0; i < x.width; i += lanes) {
      const Vector z = (load(x.row(row) + i) - by.mean) * by.scale;
      store(hn::MulAdd(z, load(gain + i), load(bias + i)), y.row(row) + i);
    }
  }
}

// With z standardised and g = gain dy: dx = (g - mean(g) - z mean(g z)) / deviation.
void layer_norm_backward(const Tile& tile) {
  const View x = tile.in(0), dx = tile.in_gradient(0), dy = tile.out_gradient();
  const float* gain = tile.in(1).data;
  float *d_gain = tile.in_gradient(1).data, *d_bias = tile.in_gradient(2).data;
  const Vector share = all(1.0F / static_cast<float>(x.width));
  for (Index row = 0; row < x.rows; ++row) {
    const Standardiser by = standardise(x.row(row), x.width);
    Vector plain = hn::Zero(tag), weighted = hn::Zero(tag);
    for (Index i = 0; i < x.width; i += lanes) {
      const Vector z = (load(x.row(row) + i) - by.mean) * by.scale, slope = load(dy.row(row) + i);
      accumulate(slope * z, d_gain + i);
      accumulate(slope, d_bias + i);
      plain += slope * load(gain + i);
      weighted += slope * z * load(gain + i);
    }
    if (!dx) continue;
    plain = total(plain) * share;
    weighted = total(weighted) * share;
    for (Index i = 0; i < x.width; i += lanes) {
      const Vector z = (load(x.row(row) + i) - by.mean) * by.scale;
      const Vector g = load(dy.row(row) + i) * load(gain + i);
      accumulate((g - plain - z * weighted) * by.scale, dx.row(row) + i);
    }
  }
}

template <int Sign>
void sum_forward(const Tile& tile) {
  const View a = tile.in(0), b = tile.in(1), y = tile.out();
  for (std::ptrdiff_t i = 0; i < y.size(); i += lanes) {
    store(hn::MulAdd(all(Sign), load(b.data + i), load(a.data + i)), y.data + i);
  }
}

template <int Sign>
void sum_backward(const Tile& tile) {
  pass_on(tile.out_gradient(), tile.in_gradient(0));
  pass_on(tile.out_gradient(), tile.in_gradient(1), Sign);
}

void multiply_forward(const Tile& tile) {
  const View a = tile.in(0), b = tile.in(1), y = tile.out();
  for (std::ptrdiff_t i = 0; i < y.size(); i += lanes) {
    store(load(a.data + i) * load(b.data + i), y.data + i);
  }
}

void multiply_backward(const Tile& tile) {
  const View dy = tile.out_gradient();
  for (const int side : {0, 1}) {
    const View dx = tile.in_gradient(side), other = tile.in(1 - side);
    for (std::ptrdiff_t i = 0; i < dx.size(); i += lanes) {
      accumulate(load(dy.data + i) * load(other.data + i), dx.data + i);
    }
  }
}

void scale_rows_forward(const Tile& tile) {
  const View x = tile.in(0), factor = tile.in(1), y = tile.out();
  for (Index row = 0; row < y.rows; ++row) {
    const Vector by = all(factor(row));
    for (Index i = 0; i < y.stride(); i += lanes) store(by * load(x.row(row) + i), y.row(row) + i);
  }
}

void scale_rows_backward(const Tile& tile) {
  const View x = tile.in(0), factor = tile.in(1), dy = tile.out_gradient();
  const View dx = tile.in_gradient(0), d_factor = tile.in_gradient(1);
  for (Index row = 0; row < dx.rows; ++row) {
    add_scaled(factor(row), dy.row(row), dx.row(row), dx.stride());
  }
  for (Index row = 0; row < d_factor.rows; ++row) {
    Vector sum = hn::Zero(tag);
    for (Index i = 0; i < x.stride(); i += lanes)
      sum += load(x.row(row) + i) * load(dy.row(row) + i);
    d_factor(row) += hn::GetLane(total(sum));
  }
}

// Inputs: x, base.
void mix_forward(const Tile& tile) {
  const auto& matrix = tile.context<SparseRows>();
  const Index* first = matrix.first.data() + tile.begin();
  const View x = tile.in(0), y = tile.out();
  start_from(tile.in(1), y);
  for (Index row = 0; row < y.rows; ++row) {
    for (Index k = first[row]; k < first[row + 1]; ++k) {
      add_scaled(matrix.entries[k].weight, x.row(matrix.entries[k].column), y.row(row), y.stride());
    }
  }
}

void mix_backward(const Tile& tile) {
  const auto& matrix = tile.context<SparseRows>();
  const Index* first = matrix.first.data() + tile.begin();
  const View dx = tile.in_gradient(0), dy = tile.out_gradient();
  pass_on(dy, tile.in_gradient(1));
  for (Index row = 0; dx && row < dy.rows; ++row) {
    for (Index k = first[row]; k < first[row + 1]; ++k) {
      add_scaled(matrix.entries[k].weight, dy.row(row), dx.row(matrix.entries[k].column),
                 dy.stride());
    }
  }
}

// Inputs: first, second, base.
void join_ends_forward(const Tile& tile) {
  const Edge* edges = edges_of(tile);
  const View first = tile.in(0), second = tile.in(1), base = tile.in(2), y = tile.out();
  for (Index e = 0; e < y.rows; ++e) {
    const float *a = first.row(edges[e].from), *b = second.row(edges[e].to);
    for (Index i = 0; i < y.stride(); i += lanes) {
      const Vector ends = load(a + i) + load(b + i);
      store(base ? ends + load(base.row(e) + i) : ends, y.row(e) + i);
    }
  }
}

void join_ends_backward(const Tile& tile) {
  const Edge* edges = edges_of(tile);
  const View d_first = tile.in_gradient(0), d_second = tile.in_gradient(1);
  const View dy = tile.out_gradient();
  pass_on(dy, tile.in_gradient(2));
  for (Index e = 0; e < dy.rows; ++e) {
    if (d_first) add_scaled(1.0F, dy.row(e), d_first.row(edges[e].from), dy.stride());
    if (d_second) add_scaled(1.0F, dy.row(e), d_second.row(edges[e].to), dy.stride());
  }
}

// Inputs: receiver, sender, edge.
void exchange_forward(const Tile& tile) {
  const Edge* edges = edges_of(tile);
  const View receiver = tile.in(0), sender = tile.in(1), edge = tile.in(2), y = tile.out();
  const std::ptrdiff_t stride = y.stride();
  for (Index e = 0; e < edge.rows; ++e) {
    const std::ptrdiff_t from = edges[e].from * stride, to = edges[e].to * stride;
    for (Index i = 0; i < stride; i += lanes) {
      const Vector link = load(edge.row(e) + i);
      const Vector back = link + load(receiver.data + from + i) + load(sender.data + to + i);
      const Vector forth = link + load(receiver.data + to + i) + load(sender.data + from + i);
      accumulate(silu_of(back), y.data + from + i);
      accumulate(silu_of(forth), y.data + to + i);
    }
  }
}

void exchange_backward(const Tile& tile) {
  const Edge* edges = edges_of(tile);
  const View receiver = tile.in(0), sender = tile.in(1), edge = tile.in(2);
  const View d_receiver = tile.in_gradient(0), d_sender = tile.in_gradient(1);
  const View d_edge = tile.in_gradient(2), dy = tile.out_gradient();
  const std::ptrdiff_t stride = dy.stride();
  for (Index e = 0; e < edge.rows; ++e) {
    const std::ptrdiff_t from = edges[e].from * stride, to = edges[e].to * stride;
    for (Index i = 0; i < stride; i += lanes) {
      const Vector link = load(edge.row(e) + i);
      Vector back = link + load(receiver.data + from + i) + load(sender.data + to + i);
      Vector forth = link + load(receiver.data + to + i) + load(sender.data + from + i);
      back = silu_slope(back) * load(dy.data + from + i);
      forth = silu_slope(forth) * load(dy.data + to + i);
      if (d_edge) accumulate(back + forth, d_edge.row(e) + i);
      if (d_receiver) {
        accumulate(back, d_receiver.data + from + i);
        accumulate(forth, d_receiver.data + to + i);
      }
      if (d_sender) {
        accumulate(back, d_sender.data + to + i);
        accumulate(forth, d_sender.data + from + i);
      }
    }
  }
}

// Bits count inputs from the right: forward, backward, whole, saved.
constexpr Kernels table{
    .linear = {linear_forward, linear_backward, 0b10110, 0b10001},
    .transpose = {transpose_forward, nullptr, 0, 0, true},
    .silu = {silu_forward, silu_backward, 0, 0b1},
    .layer_norm = {layer_norm_forward, layer_norm_backward, 0b110, 0b011},
    .add = {sum_forward<1>, sum_backward<1>},
    .subtract = {sum_forward<-1>, sum_backward<-1>},
    .multiply = {multiply_forward, multiply_backward, 0, 0b11},
    .scale_rows = {scale_rows_forward, scale_rows_backward, 0, 0b11},
    .mix = {mix_forward, mix_backward, 0b01},
    .join_ends = {join_ends_forward, join_ends_backward, 0b011},
    .exchange = {exchange_forward, exchange_backward, 0b011, 0b111},
};

}  // namespace
}  // namespace porograph::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace porograph::nn {
namespace {
std::atomic<bool> portable_only = false;
}

void use_portable_kernels(bool portable) {
  portable_only = portable;
}

const Kernels& kernels() {
#if HWY_TARGETS & HWY_AVX2
  static const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                               __builtin_cpu_supports("bmi2");
  if (has_avx2 && !portable_only) return N_AVX2::table;
#endif
  return HWY_NAMESPACE::table;
}

}  // namespace porograph::nn
#endif
