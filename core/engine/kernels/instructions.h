#pragma once

namespace outspan {

// The instructions that Outspan's kernels may use: the processor's, or fewer if ATEN_CPU_CAPABILITY caps LibTorch's.
struct Instructions {
  bool avx2, avx_vnni, avx512, avx512_vnni, avx512_bf16, amx;
  bool separate_adders;  // it multiplies two vectors and adds two more at once, whole numbers too
};
const Instructions& instructions();

}  // namespace outspan
