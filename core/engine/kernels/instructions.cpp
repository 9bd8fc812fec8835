#include "core/engine/kernels/instructions.h"

#include <cpuid.h>

#include "core/model/hub/environment.h"

namespace outspan {

const Instructions& instructions() {
  static const Instructions allowed = [] {
    const std::optional<std::string> cap = environment("ATEN_CPU_CAPABILITY");
    const bool avx2 = cap != "default" && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    const bool later = avx2 && cap != "avx2";
    const bool avx512 = later && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vl");
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    __get_cpuid(1, &eax, &ebx, &ecx, &edx);
    const bool zen_3_or_later = __builtin_cpu_is("amd") && (eax >> 8 & 15) + (eax >> 20 & 255) >= 0x19;  // its family
    return Instructions{.avx2 = avx2,
                        .avx_vnni = later && __builtin_cpu_supports("avxvnni"),
                        .avx512 = avx512,
                        .avx512_vnni = avx512 && __builtin_cpu_supports("avx512vnni"),
                        .avx512_bf16 = avx512 && __builtin_cpu_supports("avx512bf16"),
                        .amx = avx512 && __builtin_cpu_supports("amx-int8"),
                        .separate_adders = avx2 && zen_3_or_later};
  }();
  return allowed;
}

}  // namespace outspan
