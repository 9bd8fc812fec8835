#!/usr/bin/env bash
# Builds `outspan` without Qt or network against the PyTorch that `python` imports, checks every method on the GPU
# against the CPU, and runs the speed benchmark on each DATA with random weights. Needs CMake, Ninja, GCC 13 or later
# and Transformers. KIT comes from make_kit.sh.
#
#   tests/gpu/check.sh KIT.tar.xz [DATA...]
#
# DEVICE=cpu runs it without a GPU. SPEED_OPTIONS replaces the options given to tests/benchmarks/speed.py.
set -euo pipefail
tests=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..
build=$tests/../build/gpu-check
device=${DEVICE:-cuda}
export HF_HUB_OFFLINE=1 PYTHONUNBUFFERED=1

mkdir -p "$build/kit"
tar -xf "${1:?name the kit}" -C "$build/kit"
shift
torch=$(python -c 'import torch; print(torch.utils.cmake_prefix_path)')
# Outspan has no CUDA sources, so naming an architecture only spares a probe for cards. The kit's libraries may need
# a newer C++ library than the compiler links, and at run time they get the kit's.
TORCH_CUDA_ARCH_LIST=8.0 cmake --log-level=ERROR -S "$tests/.." -B "$build" -G Ninja -DOUTSPAN_STUDIO=OFF \
  -DCMAKE_PREFIX_PATH="$build/kit;$torch" -DCMAKE_EXE_LINKER_FLAGS="-Wl,--allow-shlib-undefined,-rpath,$build/kit/lib"
cmake --build "$build" --target outspan -- --quiet -k 0
echo "Built after $SECONDS s"

python "$tests/gpu/random_model.py" "$build/kit/model"
python "$tests/gpu/devices.py" --outspan "$build/bin/outspan" --device "$device"
echo "Checked after $SECONDS s"

read -ra options <<<"${SPEED_OPTIONS:---precisions bf16 --setups tuned compiled outspan ceiling --windows 640}"
(($# == 0)) || python "$tests/benchmarks/speed.py" "$@" --outspan "$build/bin/outspan" --model "$build/kit/model" \
  --device "$device" "${options[@]}"
echo "Done after $SECONDS s"
