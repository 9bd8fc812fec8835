// Outspan's matrix products against LibTorch's in fp64. CTest runs this again with other instructions.

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/autograd.h>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/int8_linear.h"
#include "core/engine/kernels/linear.h"
#include "core/engine/kernels/products/product.h"
#include "tests/engine/engine_support.h"

using namespace outspan;
using namespace outspan::test;

namespace {

struct Sizes {
  std::int64_t rows, depth, out;
};

// The last three are halved in fp32, with and without a remainder; the last takes several passes along its depth.
constexpr Sizes all_sizes[] = {{1, 1, 1},     {5, 7, 3},       {6, 64, 64},     {49, 68, 130},   {800, 33, 65},
                               {7, 1601, 70}, {384, 384, 384}, {391, 387, 389}, {385, 1555, 512}};

// Within this share of the largest number, a result is right in its type.
std::map<at::ScalarType, double> own_types() {
  std::map<at::ScalarType, double> types{{at::kFloat, 3e-6}};
  if (fastest_arithmetic(Element::bf16)) types[at::kBFloat16] = 1e-2;
  return types;
}

double error_of(const at::Tensor& found, const at::Tensor& wanted) {
  return largest_difference(found, wanted) / wanted.abs().max().item<double>();
}

at::Tensor exact(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias) {
  return at::linear(x.to(at::kDouble), weight.to(at::kDouble), bias.to(at::kDouble));
}

// The same numbers, with the other dimension running along the memory.
at::Tensor turned(const at::Tensor& matrix) {
  return matrix.t().contiguous().t();
}

}  // namespace

class ProductsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void everyArithmeticMultipliesSmallWholeNumbersExactly() {
    at::manual_seed(0);
    constexpr std::int64_t words = 3 * tile_word_unit;
    constexpr std::int64_t columns = 3 * tile_column_unit;
    for (const Arithmetic& arithmetic : arithmetics()) {
      if (arithmetic.is_scaled()) continue;  // it needs packed factors, as in the next test
      const std::int64_t each = elements_in_word(arithmetic.element);
      const at::ScalarType type = each == 1 ? at::kFloat : each == 2 ? at::kBFloat16 : at::kChar;
      for (std::int64_t rows = 1; rows <= tile_rows; ++rows) {
        const at::Tensor a = at::randint(0, 100, {rows, words * each}).to(type);
        const at::Tensor b = at::randint(-9, 10, {words, columns, each}).to(type);
        const at::Tensor c = at::ones({tile_rows, columns});
        const auto* const right = static_cast<const Word*>(b.data_ptr());
        arithmetic.multiply({static_cast<const Word*>(a.data_ptr()), words, 1, right, columns, tile_column_unit,
                             c.data_ptr<float>(), columns, rows, columns, words, /*add=*/true, std::span(right, 0)});
        const at::Tensor wanted = at::ones_like(c);
        wanted.slice(0, 0, rows).add_(a.to(at::kFloat).mm(b.mT().flatten(0, 1).to(at::kFloat)));
        QVERIFY2(c.equal(wanted), arithmetic.name);
      }
    }
  }

  // Panels hold what the arithmetic reads, so that one tile at a time gives the product.
  void everyArithmeticMultipliesWhatIsPackedForIt() {
    at::manual_seed(5);
    // Numbers that bf16 holds exactly, so that any error is the arithmetic's own.
    const at::Tensor a = (at::randn({5, 301}) + 1).to(at::kBFloat16).to(at::kFloat);
    const at::Tensor b = at::randn({panel_columns, 301}).to(at::kBFloat16).to(at::kFloat);
    const std::map<Element, double> limits{{Element::fp32, 5e-6}, {Element::bf16, 5e-6}, {Element::int16, 1e-3}};
    for (const Arithmetic& arithmetic : arithmetics()) {
      if (arithmetic.element == Element::int8) continue;
      for (const bool along : {true, false}) {
        const Passes passes(a.size(1), arithmetic, whole_scheme);
        const Tiles left = in_tiles(along ? a : turned(a), {0, a.size(0)}, arithmetic, whole_scheme);
        const at::Tensor panel = in_panels(along ? b : turned(b), arithmetic, whole_scheme);
        const auto* const right = static_cast<const Word*>(panel.data_ptr());
        const at::Tensor c = at::ones({arithmetic.shape.rows, panel_columns});
        const std::int64_t strip = arithmetic.shape.strip_columns;
        arithmetic.multiply({static_cast<const Word*>(left.memory.data_ptr()), left.row_step, left.word_step, right,
                             strip, passes.step * strip, c.data_ptr<float>(), panel_columns, a.size(0), panel_columns,
                             passes.words, /*add=*/true, std::span(right, 0)});
        VERIFY_BELOW(error_of(c.slice(0, 0, 5), exact(a, b, at::ones({1}))), limits.at(arithmetic.element));
        QVERIFY2(c.slice(0, 5).eq(1).all().item<bool>(), arithmetic.name);
      }
    }
  }

  // Equal lines give the largest sum that int16 can meet, and one spike the largest number.
  void eachLineKeepsItsPrecisionAtAnySize() {
    at::manual_seed(6);
    constexpr std::int64_t depth = 2 * most_pass_words;
    const at::Tensor shapes = at::stack({at::ones({depth}), -at::ones({depth}), at::randn({depth}), at::eye(depth)[0],
                                         at::eye(depth)[2], at::zeros({depth})});
    const at::Tensor a = at::cat({shapes, shapes * 1e-24, shapes * 1e24}).to(at::kBFloat16);
    const at::Tensor b = at::cat({shapes, shapes * 1e-5, shapes * 1e5}).to(at::kBFloat16);
    const at::Tensor lengths = a.to(at::kDouble).norm(2, 1).outer(b.to(at::kDouble).norm(2, 1));
    for (const auto& [type, limit] : own_types()) {
      for (const bool along : {true, false}) {
        const at::Tensor found = times_transpose(along ? a : turned(a), along ? b : turned(b), {type});
        const at::Tensor errors = (found.to(at::kDouble) - exact(a, b, at::zeros({1}))).abs();
        QVERIFY(errors.le(lengths * (limit + 1e-4)).all().item<bool>());  // equal terms all round the same way
      }
    }
  }

  void numberThatIsNotFiniteSpoilsItsRow() {
    for (const auto& [type, limit] : own_types()) {
      for (const float bad : {NAN, INFINITY}) {
        const at::Tensor a = at::ones({9, 70}, type);
        a[3][5] = bad;
        for (const at::Tensor& left : {a, turned(a)}) {
          const at::Tensor finite = times_transpose(left, at::ones({4, 70}, type), {type}).isfinite();
          QVERIFY(finite.equal(at::arange(9).ne(3).unsqueeze(1).expand({9, 4})));
        }
      }
    }
  }

  void anySizeAndLayoutGivesThePlainProduct() {
    at::manual_seed(1);
    for (const auto& [type, limit] : own_types()) {
      for (const auto [rows, depth, out] : all_sizes) {
        const at::Tensor a = at::randn({rows, depth}).to(type);
        const at::Tensor b = at::randn({out, depth}).to(type);
        const at::Tensor bias = at::randn({out});
        const at::Tensor wanted = exact(a, b, bias);
        for (const at::Tensor& left : {a, turned(a), a.repeat({1, 2}).slice(1, depth)}) {
          for (const at::Tensor& right : {b, turned(b)})
            VERIFY_BELOW(error_of(times_transpose(left, right, {type, bias}), wanted), limit);
        }
        VERIFY_BELOW(error_of(linear(a, prepacked_matrix(b), bias, Kernels::fused, true), at::gelu(wanted)), 2 * limit);
      }
    }
  }

  void largeLayerWithGeluHasThePlainGradients() {
    at::manual_seed(2);
    const std::vector<at::Tensor> inputs = {at::randn({401, 390}).requires_grad_(),
                                            (at::randn({387, 390}) / 10).requires_grad_(),
                                            at::randn({387}).requires_grad_()};
    const at::Tensor direction = at::randn({401, 387});
    const auto results = [&](const at::Tensor& output) {
      std::vector<at::Tensor> all = torch::autograd::grad({output.to(at::kFloat)}, inputs, {direction});
      all.push_back(output);
      return all;
    };
    const std::vector<at::Tensor> wanted = results(at::gelu(exact(inputs[0], inputs[1], inputs[2])));
    for (const auto& [type, limit] : own_types()) {
      const auto found = results(linear(inputs[0], inputs[1].to(type), inputs[2], Kernels::fused, /*gelu=*/true));
      for (std::size_t i = 0; i < wanted.size(); ++i) VERIFY_BELOW(error_of(found[i], wanted[i]), 2 * limit);
    }
  }

  void int8IsNearThePlainProductInEitherLibrary() {
    at::manual_seed(3);
    for (const bool onednn : {false, true}) {
      for (const auto [rows, depth, out] : std::span(all_sizes).subspan(1)) {
        const at::Tensor x = at::randn({rows, depth}) + 1;
        const at::Tensor weight = at::randn({out, depth});
        const at::Tensor bias = at::randn({out});
        const Int8Matrix bytes = to_int8(weight, onednn);
        const at::Tensor found = int8_linear(x, bytes, bias);
        VERIFY_BELOW(error_of(found, exact(x, weight, bias)), 0.04);
        VERIFY_BELOW(error_of(int8_linear(x, bytes, bias, /*gelu=*/true), at::gelu(found)), 0.01);
        Int8Matrix centred = bytes;
        centred.centre = 100 * at::randn({depth});
        VERIFY_BELOW(error_of(int8_linear(x + centred.centre, centred, bias), found), 0.01);
      }
    }
  }

  // The worst case for sums in 16 bits: the largest inputs, and weights of one sign.
  void int8DoesNotOverflow() {
    const at::Tensor x = at::ones({2, 256});
    x.select(1, 0).zero_();
    const at::Tensor weight = at::stack({at::ones({256}), -at::ones({256})});
    for (const bool onednn : {false, true}) {
      VERIFY_BELOW(error_of(int8_linear(x, to_int8(weight, onednn), {}), x.mm(weight.t())), 0.04);
    }
  }

  void threadsChangeNoBit() {
    at::manual_seed(4);
    const at::Tensor a = at::randn({900, 400});
    const at::Tensor b = at::randn({500, 400});
    const int threads = at::get_num_threads();
    for (const auto& [type, limit] : own_types()) {
      at::set_num_threads(1);
      const at::Tensor alone = times_transpose(a, b, {type});
      for (const int sharing : {3, 16}) {  // with more blocks of rows than threads, and with fewer
        at::set_num_threads(sharing);
        QVERIFY(times_transpose(a, b, {type}).equal(alone));
        QVERIFY(times_transpose(turned(a), b, {type}).equal(alone));
      }
    }
    at::set_num_threads(threads);
  }
};

OUTSPAN_TEST(ProductsTest);
#include "products_test.moc"
