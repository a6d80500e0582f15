// Matrix products and the logistic function. Included by kernels.cpp once for each instruction set,
// inside that set's namespace.

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, 8>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;
constexpr std::ptrdiff_t lanes = hn::MaxLanes(tag);

HWY_INLINE Vector all(float value) {
  return hn::Set(tag, value);
}
HWY_INLINE Vector load(const float* from) {
  return hn::LoadU(tag, from);
}
HWY_INLINE void store(Vector value, float* to) {
  hn::StoreU(value, tag, to);
}
HWY_INLINE void accumulate(Vector value, float* to) {
  store(load(to) + value, to);
}
/// The sum of the lanes, in every lane.
HWY_INLINE Vector total(Vector value) {
  return hn::SumOfLanes(tag, value);
}

/// 1 / (1 + exp(-x)) to single precision, with one division. For x = r - n ln 2 and a whole n,
/// exp(-x) = 2^n exp(-r), and exp(-r) is its Pade approximant (even - odd) / (even + odd).
HWY_INLINE Vector logistic(Vector x) {
  x = hn::Min(hn::Max(x, all(-60.0F)), all(60.0F));
  // Adding this rounds to a whole number, and leaves the exponent field of 2^n in the last bits.
  const Vector rounder = all(0x1.8p23F + 127.0F);
  const Vector shifted = hn::MulAdd(x, all(-std::numbers::log2e_v<float>), rounder);
  const Vector power =
      hn::BitCast(tag, hn::ShiftLeft<23>(hn::BitCast(hn::RebindToUnsigned<Tag>(), shifted)));
  const Vector r = hn::MulAdd(shifted - rounder, all(std::numbers::ln2_v<float>), x);
  const Vector square = r * r;
  const Vector even = hn::MulAdd(square, all(12.0F), all(120.0F));
  const Vector odd = r * (square + all(60.0F));
  return (even + odd) / hn::MulAdd(power, even - odd, even + odd);
}

HWY_INLINE Vector silu_of(Vector x) {
  return x * logistic(x);
}

HWY_INLINE Vector silu_slope(Vector x) {
  const Vector s = logistic(x);
  return hn::MulAdd(x * s, all(1.0F) - s, s);
}

/// out = left right + bias + base. The left matrix may be read transposed; the others have the same
/// width, and `base` may be `out`.
struct Product {
  const float* left;
  std::ptrdiff_t row_step, inner_step;
  View right;
  View out;
  const float* bias = nullptr;
  const float* base = nullptr;
};

/// One block of the result, held in registers.
template <int Rows, int Vectors>
HWY_INLINE void multiply_block(const Product& product, Index row, std::ptrdiff_t column) {
  const std::ptrdiff_t stride = product.out.stride();
  const std::ptrdiff_t corner = row * stride + column;
  Vector sum[Rows][Vectors];
  POROGRAPH_UNROLL for (int v = 0; v < Vectors; ++v) {
    const Vector bias = product.bias ? load(product.bias + column + v * lanes) : hn::Zero(tag);
    POROGRAPH_UNROLL for (int r = 0; r < Rows; ++r) sum[r][v] = bias;
  }
  const float* left = product.left + row * product.row_step;
  const float* right = product.right.data + column;
#pragma GCC unroll 4
  for (Index k = 0; k < product.right.rows; ++k) {
    Vector factor[Rows];
    POROGRAPH_UNROLL for (int r = 0; r < Rows; ++r) factor[r] = all(left[r * product.row_step]);
    POROGRAPH_UNROLL for (int v = 0; v < Vectors; ++v) {
      Vector weight = load(right + v * lanes);
#if HWY_TARGET == HWY_AVX2
      // Keeps the compiler from loading it again for each row, which would saturate the load ports.
      asm("" : "+x"(weight.raw));
#endif
      POROGRAPH_UNROLL for (int r = 0; r < Rows; ++r) {
        sum[r][v] = hn::MulAdd(factor[r], weight, sum[r][v]);
      }
    }
    left += product.inner_step;
    right += stride;
  }
  POROGRAPH_UNROLL for (int r = 0; r < Rows; ++r) {
    POROGRAPH_UNROLL for (int v = 0; v < Vectors; ++v) {
      const std::ptrdiff_t at = corner + r * stride + v * lanes;
      store(product.base ? sum[r][v] + load(product.base + at) : sum[r][v], product.out.data + at);
    }
  }
}

template <int Rows, int Vectors>
HWY_NOINLINE void multiply_columns(const Product& original, std::ptrdiff_t column) {
  const Product product = original;  // A copy, which no store can alias.
  Index row = 0;
  for (; row + Rows <= product.out.rows; row += Rows) {
    multiply_block<Rows, Vectors>(product, row, column);
  }
  for (; row < product.out.rows; ++row) multiply_block<1, Vectors>(product, row, column);
}

void multiply_matrices(const Product& product) {
  // Each shape keeps 8 to 12 sums going, which hides the latency of a multiply-add.
  constexpr std::array shapes{multiply_columns<8, 1>, multiply_columns<4, 2>,
                              multiply_columns<3, 3>, multiply_columns<3, 4>,
                              multiply_columns<2, 5>};
  for (std::ptrdiff_t done = 0; done < product.out.stride() / lanes;) {
    const std::ptrdiff_t left = product.out.stride() / lanes - done;
    const std::ptrdiff_t count = left <= 5 ? left : left == 6 ? 3 : 4;
    shapes[count - 1](product, done * lanes);
    done += count;
  }
}
