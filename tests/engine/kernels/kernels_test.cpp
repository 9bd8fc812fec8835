// Each kernel against the plain way, or against its definition written out in full.

#include <ATen/core/grad_mode.h>
#include <torch/csrc/autograd/autograd.h>

#include "core/engine/encoders/positions.h"
#include "core/engine/kernels/cpu_gate.h"
#include "core/engine/kernels/cpu_norm.h"
#include "core/engine/kernels/linear.h"
#include "tests/engine/engine_support.h"

using namespace outspan;
using namespace outspan::test;

namespace {

constexpr int heads = 2;
constexpr int table_rows = 70;

Packed of_lengths(const std::vector<int>& lengths) {
  Batch batch;
  for (const int length : lengths) batch.push_back({std::vector<TokenId>(length)});
  return pack(batch, at::kCPU);
}

at::Tensor by_definition(const at::Tensor& qkv, const Packed& batch, const AttentionForm& form) {
  std::vector<at::Tensor> contexts;
  for (const at::Tensor& sequence : qkv.split_with_sizes(batch.lengths)) {
    const std::vector<at::Tensor> parts = sequence.unbind(1);
    const at::Tensor distances = at::arange(sequence.size(0)).unsqueeze(1) - at::arange(sequence.size(0));
    at::Tensor scores = at::einsum("qhd,khd->hqk", {parts[0], parts[1]});
    if (form.distances.defined()) {
      const at::Tensor rows = form.distances.index({form.distance_rows.index({distances + batch.longest - 1})});
      scores = scores + at::einsum("qhd,qkhd->hqk", {parts[0], rows.select(2, 1)}) +
               at::einsum("khd,qkhd->hqk", {parts[1], rows.select(2, 0)});
    }
    if (form.reach > 0) scores = scores.masked_fill(distances.abs() > form.reach, -INFINITY);
    const at::Tensor shares = (scores / std::sqrt(form.terms * qkv.size(3))).softmax(-1);
    contexts.push_back(at::einsum("hqk,khd->qhd", {shares, parts[2]}).flatten(1));
  }
  return at::cat(contexts);
}

// The largest difference of any kernel's values or gradients from the definition's, or under dropout from each other's.
double largest_error(const Packed& batch, int head_width, const AttentionForm& form) {
  const at::Tensor qkv = at::randn({batch.ids.size(0), 3, heads, head_width}).requires_grad_();
  const at::Tensor direction = at::randn({qkv.size(0), heads * head_width});
  std::vector<at::Tensor> inputs{qkv};
  if (form.distances.defined()) inputs.push_back(form.distances);
  const auto results = [&](const at::Tensor& output) {
    std::vector<at::Tensor> all{output.flatten()};
    for (const at::Tensor& gradient : torch::autograd::grad({output}, inputs, {direction})) {
      all.push_back(gradient.flatten());
    }
    return at::cat(all);
  };
  const at::Tensor wanted = results(by_definition(qkv, batch, form));
  const Dropout dropout{0.3, 5};
  const at::Tensor errors = at::stack({results(attend(qkv, batch, {}, Kernels::fused, form)) - wanted,
                                       results(attend(qkv, batch, {}, Kernels::plain, form)) - wanted,
                                       results(padded_attention(qkv, batch, {}, form)) - wanted,
                                       results(attend(qkv, batch, dropout, Kernels::fused, form)) -
                                           results(attend(qkv, batch, dropout, Kernels::plain, form))});
  return errors.abs().max().item<double>();
}

}  // namespace

class KernelsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void gateGivesThePlainValuesAndGradients() {
    at::manual_seed(0);
    const auto results = [](const at::Tensor& output, const at::Tensor& x) {
      return Weights{{"values", output}, {"gradient", torch::autograd::grad({output.sin().sum()}, {x})[0]}};
    };
    for (const int width : {2, 64, 300}) {
      const at::Tensor x = (2 * at::randn({48, 2 * width})).requires_grad_();
      const at::Tensor gated = at::gelu(x.slice(1, 0, width)) * x.slice(1, width);
      VERIFY_BELOW(largest_difference(results(cpu_gelu_gate(x), x), results(gated, x)), 1e-4);
    }
  }

  void rotaryAttentionIsThatOfVectorsTurnedAsComplexNumbers() {
    at::manual_seed(0);
    const Packed batch = of_lengths({1, 40, 7});
    for (const int width : {2, 64, 300}) {
      const at::Tensor qkv = at::randn({48, 3, heads, width}).requires_grad_();
      const auto results = [&](const at::Tensor& output) {
        return Weights{{"values", output},
                       {"gradient", torch::autograd::grad({output.sin().sum()}, {qkv}, {}, true)[0]}};
      };
      const at::Tensor angles = batch.positions.view({-1, 1, 1, 1}) * at::pow(100, at::arange(width / 2) * -2 / width);
      const std::vector<at::Tensor> halves = qkv.slice(1, 0, 2).chunk(2, -1);
      const at::Tensor turned = at::complex(halves[0], halves[1]) * at::polar(at::ones_like(angles), angles);
      const at::Tensor whole = at::cat({at::cat({at::real(turned), at::imag(turned)}, -1), qkv.slice(1, 2)}, 1);
      for (const int reach : {0, 5, 64}) {
        const Weights wanted = results(by_definition(whole, batch, {reach}));
        const AttentionForm form{.reach = reach, .rotation = rotation_of(batch, width, 100)};
        for (const Kernels kernels : {Kernels::fused, Kernels::plain, Kernels::padded}) {
          VERIFY_BELOW(largest_difference(results(attend(qkv, batch, {}, kernels, form)), wanted), 1e-4);
        }
        const Weights plain = results(attend(qkv, batch, {}, Kernels::plain, form));
        VERIFY_BELOW(largest_difference(results(attend(qkv, batch, {}, Kernels::fused, form)), plain), 1e-5);
        const at::Tensor rounded = attend(qkv.to(at::kBFloat16), batch, {}, Kernels::fused, form).to(at::kFloat);
        VERIFY_BELOW(largest_difference(results(rounded), wanted), 0.1);
      }
    }
  }

  void ownNormIsThePlainNormOfTheSum() {
    const at::NoGradGuard no_gradients;
    at::manual_seed(1);
    for (const int width : {2, 64, 300}) {
      const at::Tensor x = at::randn({70, width}) + 5;
      const LayerNorm norm{at::randn({width}), at::randn({width}), 1e-2};
      const auto plain = [&](const at::Tensor& sum) { return at::layer_norm(sum, width, {}, {}, 1e-2) * norm.gain; };
      for (const at::ScalarType type : {at::kFloat, at::kBFloat16}) {
        const at::Tensor other = at::randn_like(x).to(type);
        const at::Tensor sum = x.to(at::kDouble) + other;
        for (const Carried carried : {Carried::norm, Carried::sum}) {
          const Stream found = cpu_norm(x, other, {}, norm, carried);
          VERIFY_BELOW(largest_difference(found.input, plain(sum) + norm.bias), 2e-5);
          VERIFY_BELOW(largest_difference(found.residual, carried == Carried::sum ? sum : found.input), 2e-6);
        }
        const Stream alone = cpu_norm(other, {}, {}, {norm.gain, {}, 1e-2});
        VERIFY_BELOW(largest_difference(alone.residual, plain(other.to(at::kDouble))), 2e-5);
      }
    }
  }

  void ownNormHasThePlainGradients() {
    at::manual_seed(7);
    constexpr int rows = 131, width = 70;
    // Directions that bf16 holds exactly, so that only the addend's gradient is rounded.
    const at::Tensor directions = at::randn({2, rows, width}).to(at::kBFloat16).to(at::kDouble);
    for (const auto& [type, rounding] : std::map<at::ScalarType, double>{{at::kFloat, 0}, {at::kBFloat16, 0x1p-8}}) {
      const std::vector<at::Tensor> inputs = {(at::randn({rows, width}) + 5).requires_grad_(),
                                              at::randn({rows, width}).to(type).requires_grad_(),
                                              at::randn({width}).requires_grad_(), at::randn({width}).requires_grad_()};
      for (const Dropout dropout : {Dropout{}, Dropout{0.3, 5}}) {
        for (const Carried carried : {Carried::norm, Carried::sum}) {
          for (const int used : {1, 2, 3}) {  // the input, the residual, or both
            const auto results = [&](const Stream& stream) {
              std::vector<at::Tensor> terms;
              if (used & 1) terms.push_back((stream.input * directions[0]).sum());
              if (used & 2) terms.push_back((stream.residual * directions[1]).sum());
              auto all =
                  torch::autograd::grad({at::stack(terms).sum()}, inputs, {}, false, false, /*allow_unused=*/true);
              for (at::Tensor& part : all) part = part.defined() ? part : at::zeros({width});
              all.insert(all.end(), {stream.residual, stream.input});
              return all;
            };
            const at::Tensor sum = inputs[0] + drop(inputs[1].to(at::kDouble), dropout);
            const at::Tensor normed = at::layer_norm(sum, width, {}, {}, 1e-2) * inputs[2] + inputs[3];
            const auto wanted = results({carried == Carried::sum ? sum : normed, normed});
            const auto found = results(cpu_norm(inputs[0], inputs[1], dropout, {inputs[2], inputs[3], 1e-2}, carried));
            for (std::size_t i = 0; i < wanted.size(); ++i) {
              const double share = 2e-6 + (found[i].scalar_type() == type ? 2 * rounding : 0);
              VERIFY_BELOW(largest_difference(found[i], wanted[i]), share * (1 + wanted[i].abs().max().item<double>()));
            }
          }
        }
      }
    }
  }

  void everyAttentionKernelGivesTheSameValuesAndGradients() {
    Batch batch;
    for (const int length : {1, 2, 15, 16, 17, 33, 100, 384}) batch.push_back({std::vector<TokenId>(length)});
    const Packed packed = pack(batch, at::kCPU);
    at::manual_seed(2);
    for (const int head_width : {3, 32, 64, 80}) {
      const at::Tensor qkv = (2 * at::randn({count_tokens(batch), 3, 2, head_width})).requires_grad_();
      const at::Tensor direction = at::randn({qkv.size(0), 2 * head_width});
      const auto results = [&](const at::Tensor& output) {
        return Weights{{"values", output}, {"gradient", torch::autograd::grad({output}, {qkv}, {direction})[0]}};
      };
      const Weights plain = results(attend(qkv, packed, {}, Kernels::plain));
      VERIFY_BELOW(largest_difference(results(attend(qkv, packed, {}, Kernels::fused)), plain), 2e-4);
      VERIFY_BELOW(largest_difference(results(padded_attention(qkv, packed, {})), plain), 2e-4);
    }
    Transcript said;
    QCOMPARE(checked_kernels(packed, 2, 64, at::kBFloat16, said.reporter), Kernels::fused);
    QCOMPARE(said.warnings, "");
    // Five bits of precision stand in for a kernel that is wrong.
    QCOMPARE(checked_kernels(packed, 2, 64, at::kFloat8_e5m2, said.reporter), Kernels::plain);
    VERIFY_CONTAINS(said.warnings, "the slower plain form is used");
  }

  void largeLinearLayersAgreeWithThePlainOnes() {
    at::manual_seed(3);
    const std::vector<at::Tensor> inputs = {at::randn({77, 256}).requires_grad_(),
                                            at::randn({300, 256}).requires_grad_(), at::randn({300}).requires_grad_()};
    const at::Tensor direction = at::randn({77, 300});
    const auto results = [&](Kernels kernels, at::ScalarType type) {
      const at::Tensor output = linear(inputs[0], inputs[1].to(type), inputs[2], kernels).to(at::kFloat);
      const auto grads = torch::autograd::grad({output}, inputs, {direction});
      return Weights{{"output", output}, {"x", grads[0]}, {"weight", grads[1]}, {"bias", grads[2]}};
    };
    const Weights plain = results(Kernels::plain, at::kFloat);
    VERIFY_BELOW(largest_difference(results(Kernels::fused, at::kFloat), plain), 1e-4);
    VERIFY_BELOW(largest_difference(results(Kernels::fused, at::kBFloat16), plain), 0.5);  // of values up to 70
  }

  void dropoutDropsItsShareIndependentlyAndKeepsTheMean() {
    const at::Tensor ones = at::ones({1000, 1001});
    const at::Tensor first = drop(ones, {0.1, Random(1, "test").next()});
    const at::Tensor second = drop(ones, {0.1, Random(2, "test").next()});
    const auto share = [](const at::Tensor& mask) { return mask.to(at::kDouble).mean().item<double>(); };
    VERIFY_BELOW(std::abs(share(first == 0) - 0.1), 0.001);
    VERIFY_BELOW(std::abs(share(first) - 1), 0.001);
    for (const at::Tensor& other : {second, first.roll(1, 0), first.roll(1, 1)}) {
      VERIFY_BELOW(std::abs(share(first + other == 0) - 0.01), 0.0005);
    }
  }

  void localAttentionSeesItsReachWithinItsSequence() {
    at::manual_seed(1);
    const Packed batch = of_lengths({1, 2, 33, 7, 64, 150, 31});
    for (const int head_width : {6, 64}) {
      for (const int reach : {1, 5, 32, 64, 149, 150}) VERIFY_BELOW(largest_error(batch, head_width, {reach}), 1e-4);
    }
    QCOMPARE(checked_kernels(batch, heads, 64, at::kBFloat16, {}, 5), Kernels::fused);
  }

  // In full, the scores of these tokens would take 320 GB.
  void localAttentionOverAVeryLongWindowStaysSmall() {
    at::manual_seed(2);
    const Packed batch = of_lengths({200'000});
    const at::Tensor qkv = at::randn({200'000, 3, heads, 2});
    const at::Tensor end = by_definition(qkv.slice(0, -40), of_lengths({40}), {4}).slice(0, -30);
    for (const Kernels kernels : {Kernels::fused, Kernels::plain}) {
      VERIFY_BELOW(largest_difference(attend(qkv, batch, {}, kernels, {4}).slice(0, -30), end), 1e-5);
    }
  }

  void distancesAddTheirTwoTerms() {
    at::manual_seed(3);
    const Packed batch = of_lengths({1, 2, 33, 7, 64, 100});
    const at::Tensor distances = at::arange(1 - batch.longest, batch.longest);
    const at::Tensor rows = (distances.div(2, "trunc") + table_rows / 2).clamp(0, table_rows - 1);
    for (const int head_width : {6, 64}) {
      const at::Tensor table = at::randn({table_rows, 2, heads, head_width}).requires_grad_();
      VERIFY_BELOW(largest_error(batch, head_width, {0, 3, table, rows}), 1e-4);
    }
  }

  void paddingTheVocabularyChangesNoValueOrGradient() {
    at::manual_seed(4);
    for (const int vocabulary : {1, 16, 305}) {
      const std::vector<at::Tensor> inputs = {at::randn({9, 16}).requires_grad_(),
                                              at::randn({vocabulary, 16}).requires_grad_(),
                                              at::randn({vocabulary}).requires_grad_()};
      const auto results = [&](const at::Tensor& logits) {
        const auto grads = torch::autograd::grad({logits.logsumexp(1).sum()}, inputs);
        return Weights{{"logits", logits}, {"x", grads[0]}, {"weight", grads[1]}, {"bias", grads[2]}};
      };
      const Weights aligned = results(aligned_linear(inputs[0], inputs[1], inputs[2]));
      QCOMPARE(aligned.at("logits").stride(0) % 8, 0);
      VERIFY_BELOW(largest_difference(aligned, results(at::linear(inputs[0], inputs[1], inputs[2]))), 1e-5);
    }
  }

  void largeLinearLayerNeedsNoBias() {
    at::manual_seed(5);
    const std::vector<at::Tensor> inputs = {at::randn({77, 256}).requires_grad_(),
                                            at::randn({300, 256}).requires_grad_()};
    const auto results = [&](const at::Tensor& output) {
      const auto grads = torch::autograd::grad({output.sin().sum()}, inputs);
      return Weights{{"output", output}, {"x", grads[0]}, {"weight", grads[1]}};
    };
    const Weights wanted = results(at::linear(inputs[0], inputs[1]));
    VERIFY_BELOW(largest_difference(results(linear(inputs[0], inputs[1], {}, Kernels::fused)), wanted), 2e-3);
  }
};

OUTSPAN_TEST(KernelsTest);
#include "kernels_test.moc"
