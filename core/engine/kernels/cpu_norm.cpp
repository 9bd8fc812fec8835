#include "core/engine/kernels/cpu_norm.h"

#include <ATen/ATen.h>
#include <ATen/ceil_div.h>
#include <torch/csrc/autograd/custom_function.h>

#include "core/engine/kernels/cpu.h"

namespace outspan {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

constexpr std::int64_t task_rows = 64;

struct Settings {
  Settings(const LayerNorm& norm, const Dropout& dropout)
      : width(norm.gain.size(0)), epsilon(static_cast<float>(norm.epsilon)), mask(dropout) {}

  std::int64_t width;
  float epsilon;
  DropoutMask mask;
};

struct Moments {
  float mean, scale;  // the scale makes the variance 1
};

// Calls visit(index, lane, dropout's factor) for a row that begins at element `first`.
OUTSPAN_KERNEL void across_dropped(const Settings& it, std::uint32_t first, auto visit) {
  if (it.mask.keeps_all())
    return across(it.width, [&](std::int64_t i, int lane) OUTSPAN_INLINED { visit(i, lane, 1.F); });
  across(it.width, [&](std::int64_t i, int lane) OUTSPAN_INLINED { visit(i, lane, it.mask(first++)); });
}

// Each loop below takes all of its tensors at once, since several streams come from memory faster than one does.
template <class Operand>
OUTSPAN_KERNEL Moments norm_row(const Settings it, std::uint32_t first, const float* __restrict x,
                                const Operand* __restrict addend, const float* __restrict gain,
                                const float* __restrict bias, float* __restrict sum, float* __restrict normed,
                                Operand* __restrict rounded) {
  alignas(64) std::array<float, row_lanes> totals{}, squares{};
  across_dropped(it, first, [&](std::int64_t i, int lane, float kept) OUTSPAN_INLINED {
    totals[lane] += sum[i] = x[i] + static_cast<float>(addend[i]) * kept;
  });
  const float mean = lane_sum(totals) / static_cast<float>(it.width);
  across(it.width,
         [&](std::int64_t i, int lane) OUTSPAN_INLINED { squares[lane] += (sum[i] - mean) * (sum[i] - mean); });
  const float scale = 1 / std::sqrt(lane_sum(squares) / static_cast<float>(it.width) + it.epsilon);
  across(it.width, [&](std::int64_t i, int) OUTSPAN_INLINED {
    normed[i] = (sum[i] - mean) * scale * gain[i] + bias[i];
    rounded[i] = Operand(normed[i]);
  });
  return {mean, scale};
}

// It is given the gradients of norm_row()'s three results, and adds to those of the gain and the bias.
template <class Operand>
OUTSPAN_KERNEL void norm_row_backward(const Settings it, std::uint32_t first, const Moments moments,
                                      const float* __restrict sum, const float* __restrict gain,
                                      const float* __restrict of_sum, const float* __restrict of_normed,
                                      const Operand* __restrict of_rounded, float* __restrict of_x,
                                      Operand* __restrict of_addend, float* __restrict of_gain,
                                      float* __restrict of_bias) {
  alignas(64) std::array<float, row_lanes> totals{}, slopes{};
  across(it.width, [&](std::int64_t i, int lane) OUTSPAN_INLINED {
    const float standard = (sum[i] - moments.mean) * moments.scale;
    const float grad = of_normed[i] + static_cast<float>(of_rounded[i]);
    of_gain[i] += grad * standard;
    of_bias[i] += grad;
    totals[lane] += grad * gain[i];
    slopes[lane] += grad * gain[i] * standard;
    of_x[i] = grad * gain[i] * moments.scale + of_sum[i];
  });
  const float shift = lane_sum(totals) / static_cast<float>(it.width) * moments.scale;
  const float slope = lane_sum(slopes) / static_cast<float>(it.width) * moments.scale * moments.scale;
  across_dropped(it, first, [&](std::int64_t i, int, float kept) OUTSPAN_INLINED {
    of_x[i] -= shift + (sum[i] - moments.mean) * slope;
    of_addend[i] = Operand(of_x[i] * kept);
  });
}

// A tensor's rows, for one task. If it is undefined, they are all one row of zeros, which may be written to.
template <class Number>
class Rows {
 public:
  Rows(const at::Tensor& tensor, std::int64_t width)
      : spare_(tensor.defined() ? at::Tensor() : at::zeros({width}, at::kFloat)),
        data_(static_cast<Number*>((tensor.defined() ? tensor : spare_).data_ptr())),
        step_(tensor.defined() ? width : 0) {}

  Number* operator[](std::int64_t row) const { return data_ + row * step_; }

 private:
  at::Tensor spare_;
  Number* data_;
  std::int64_t step_;
};

// The operand of the next product has the addend's type.
at::ScalarType operand_type(const at::Tensor& addend) {
  return addend.defined() ? addend.scalar_type() : at::kFloat;
}

void with_number(at::ScalarType type, auto work) {
  type == at::kBFloat16 ? work(Bf16()) : work(0.F);
}

// Those that are defined are filled.
struct Results {
  at::Tensor sum, normed, rounded, moments;
};

void fill(const at::Tensor& x, const at::Tensor& addend, const Dropout& dropout, const LayerNorm& norm,
          const Results& results) {
  const Settings it(norm, dropout);
  with_number(operand_type(addend), [&]<class Operand>(Operand) {
    run_ranges(x.size(0), task_rows, [&](std::int64_t first, std::int64_t end) {
      const Rows<float> given(x, it.width), gain(norm.gain, it.width), bias(norm.bias, it.width);
      const Rows<float> sum(results.sum, it.width), normed(results.normed, it.width);
      const Rows<Operand> added(addend, it.width), rounded(results.rounded, it.width);
      const Rows<Moments> moments(results.moments, 1);
      for (std::int64_t row = first; row < end; ++row) {
        const Moments found = vectorised<norm_row<Operand>>(it, row * it.width, given[row], added[row], gain[0],
                                                            bias[0], sum[row], normed[row], rounded[row]);
        if (results.moments.defined()) *moments[row] = found;
      }
    });
  });
}

// Its results are the residual and, unless that serves as it is, the next product's input.
struct OwnNorm : torch::autograd::Function<OwnNorm> {
  static variable_list forward(AutogradContext* context, const at::Tensor& x, const at::Tensor& gain,
                               const std::optional<at::Tensor>& addend, const std::optional<at::Tensor>& bias,
                               const Dropout& dropout, double epsilon, bool carries_sum) {
    const at::ScalarType type = operand_type(addend.value_or(at::Tensor()));
    Results results{.sum = at::empty_like(x), .moments = at::empty({x.size(0), 2}, at::kFloat)};
    if (!carries_sum) results.normed = at::empty_like(x);
    if (carries_sum || type != at::kFloat) results.rounded = at::empty_like(x, type);
    fill(x, addend.value_or(at::Tensor()), dropout, {gain, bias.value_or(at::Tensor()), epsilon}, results);
    context->save_for_backward({results.sum, results.moments, gain});
    context->set_materialize_grads(false);
    context->saved_data = {{"addend", addend ? std::optional(type) : std::nullopt},
                           {"has bias", bias.has_value()},
                           {"rate", dropout.rate},
                           {"key", static_cast<std::int64_t>(dropout.key)},
                           {"carries sum", carries_sum}};
    if (!results.rounded.defined()) return {results.normed};
    return {carries_sum ? results.sum : results.normed, results.rounded};
  }

  static variable_list backward(AutogradContext* context, variable_list grads) {
    const variable_list inputs = context->get_saved_variables();
    auto& saved = context->saved_data;
    const Settings it({inputs[2]}, {saved["rate"].toDouble(), static_cast<std::uint64_t>(saved["key"].toInt())});
    grads.resize(2);
    for (at::Tensor& grad : grads) grad = grad.defined() ? grad.contiguous() : grad;
    Results given{.rounded = grads[1]};
    (saved["carries sum"].toBool() ? given.sum : given.normed) = grads[0];
    const at::Tensor x = at::empty_like(inputs[0]);  // from here on, each tensor is a gradient
    const at::Tensor addend =
        saved["addend"].isNone() ? at::Tensor() : at::empty_like(x, saved["addend"].toScalarType());
    // Each task has sums of its own, so that their total does not depend on the threads.
    const at::Tensor by_task = at::zeros({at::ceil_div(x.size(0), task_rows), 2, it.width}, at::kFloat);
    with_number(operand_type(addend), [&]<class Operand>(Operand) {
      run_ranges(x.size(0), task_rows, [&](std::int64_t first, std::int64_t end) {
        const Rows<float> sum(inputs[0], it.width), gain(inputs[2], it.width), of_x(x, it.width);
        const Rows<float> of_sum(given.sum, it.width), of_normed(given.normed, it.width);
        const Rows<Operand> of_rounded(given.rounded, it.width), of_addend(addend, it.width);
        const Rows<Moments> moments(inputs[1], 1);
        float* const sums = by_task.data_ptr<float>() + first / task_rows * by_task.stride(0);
        for (std::int64_t row = first; row < end; ++row) {
          vectorised<norm_row_backward<Operand>>(it, row * it.width, *moments[row], sum[row], gain[0], of_sum[row],
                                                 of_normed[row], of_rounded[row], of_x[row], of_addend[row], sums,
                                                 sums + it.width);
        }
      });
    });
    const at::Tensor sums = by_task.sum(0);
    return {x, sums[0], addend, saved["has bias"].toBool() ? sums[1] : at::Tensor(), {}, {}, {}};
  }
};

std::optional<at::Tensor> if_defined(const at::Tensor& tensor) {
  return tensor.defined() ? std::optional(tensor) : std::nullopt;
}

}  // namespace

Stream cpu_norm(const at::Tensor& x, const at::Tensor& addend, const Dropout& dropout, const LayerNorm& norm,
                Carried carried) {
  const bool carries_sum = carried == Carried::sum;
  if (at::GradMode::is_enabled()) {
    const variable_list results = OwnNorm::apply(x.to(at::kFloat), norm.gain, if_defined(addend), if_defined(norm.bias),
                                                 dropout, norm.epsilon, carries_sum);
    return {results.front(), results.back()};
  }
  const at::Tensor normed = at::empty(x.sizes(), at::kFloat);
  const at::Tensor sum = carries_sum ? at::empty_like(normed) : at::Tensor();
  fill(x.to(at::kFloat), addend, dropout, norm, {sum, normed});
  return {carries_sum ? sum : normed, normed};
}

}  // namespace outspan
