#!/usr/bin/env bash
# Tries Outspan on a GPU machine that has PyTorch but no Qt or network. KIT comes from make_kit.sh.
#
#   tests/gpu/check.sh KIT.tar.xz [build] [doctor] [commands] [benchmark]
#
#   build      builds `outspan` against the PyTorch that `python` imports; needs CMake, Ninja and GCC 13 or later
#   doctor     runs `outspan doctor`
#   commands   runs commands.sh, which tries the commands that run a network
#   benchmark  times Outspan, Transformers, the ceiling and torch.compile, in that order, on the kit's data
#
# By default it does all four. Each ends within ten minutes, and one that fails does not stop the next. The last three
# use the program that `build` has left, and a build that ran out of time goes on where it was. Each part's output is
# added to $OUT/PART.txt as it comes.
#
#   DEVICE=cuda                the device; cpu tries the script without a GPU
#   OUT=build/gpu-check/out    where the output goes
#   OUTSPAN=PROGRAM            a program to use instead of the built one
#   JOBS=1                     how many commands run at once; give each 8 GB of the card
#   SPEED_OPTIONS=...          further options for tests/benchmarks/speed.py
set -uo pipefail
root=$(readlink -f "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../..")
build=$root/build/gpu-check
kit=$build/kit
device=${DEVICE:-cuda}
out=${OUT:-$build/out}
outspan=${OUTSPAN:-$build/bin/outspan}
export HF_HUB_OFFLINE=1 PYTHONUNBUFFERED=1

refuse() {
  echo "check.sh: $*" >&2
  exit 2
}

# within SECONDS COMMAND...
within() {
  local status=0
  timeout --kill-after 5 "$@" || status=$?
  if ((status == 124)); then echo "Stopped after $1 s."; fi
  return "$status"
}

unpack() {
  local checksum
  checksum=$(sha256sum <"$1")
  [[ -e $kit/checksum && $(<"$kit/checksum") == "$checksum" ]] && return
  rm -rf "$kit" && mkdir -p "$kit" && tar -xf "$1" -C "$kit" && echo "$checksum" >"$kit/checksum"
}

require_program() {
  [[ -x $outspan ]] || refuse "there is no $outspan; run the build part first."
}

make_model() {
  [[ -e $kit/model/model.safetensors ]] || within 40 python "$root/tests/gpu/random_model.py" "$kit/model"
}

part_build() {
  local torch
  # conda's PyTorch keeps the libraries that it needs in its environment.
  torch=$(within 60 python -c 'import sys, torch; print(torch.utils.cmake_prefix_path, sys.prefix, sep=";")') || return
  # Outspan has no CUDA sources, so naming an architecture only spares a probe for cards. The kit's libraries may need
  # a newer C++ library than the compiler links, and at run time they get the kit's.
  TORCH_CUDA_ARCH_LIST=8.0 within 60 cmake --log-level=ERROR -Wno-dev -S "$root" -B "$build" -G Ninja -DOUTSPAN_STUDIO=OFF \
    -DCMAKE_PREFIX_PATH="$kit;$torch" -DCMAKE_EXE_LINKER_FLAGS="-Wl,--allow-shlib-undefined,-rpath,$kit/lib" || return
  within 450 cmake --build "$build" --target outspan -- --quiet -k 0
}

part_doctor() {
  require_program
  within 570 "$outspan" doctor --device "$device"
}

part_commands() {
  require_program
  make_model || return
  within 530 "$root/tests/gpu/commands.sh" "$outspan" "$device" "$kit/model" "$build"
}

part_benchmark() {
  local precision options setup status=0
  require_program
  precision=$("$outspan" doctor --device "$device" --no-checks --json | sed -nE 's/.*"precision": "(.+)".*/\1/p') || return
  make_model || return
  read -ra options <<<"${SPEED_OPTIONS:-}"
  # Each set-up has seconds of its own, so that a slow or broken one costs no other its figures.
  for setup in outspan:140 tuned:100 ceiling:60 compiled:220; do
    within "${setup#*:}" python "$root/tests/benchmarks/speed.py" "$kit"/data/* --outspan "$outspan" \
      --model "$kit/model" --device "$device" --precisions "$precision" --setups "${setup%:*}" --windows 640 \
      "${options[@]}" || status=1
  done
  return "$status"
}

[[ -f ${1:-} ]] || refuse "name the kit that make_kit.sh wrote, then any of build, doctor, commands and benchmark."
parts=("${@:2}")
((${#parts[@]})) || parts=(build doctor commands benchmark)
for part in "${parts[@]}"; do
  [[ $part =~ ^(build|doctor|commands|benchmark)$ ]] || refuse "'$part' is not a part; use build, doctor, commands or benchmark."
done
unpack "$1" || refuse "$1 cannot be unpacked; make the kit again."
mkdir -p "$out" || exit

failures=0
for part in "${parts[@]}"; do
  SECONDS=0
  verdict=passed
  case $part in
    build) part_build ;;
    doctor) part_doctor ;;
    commands) part_commands ;;
    benchmark) part_benchmark ;;
  esac 2>&1 | tee -a "$out/$part.txt" || verdict=FAILED
  [[ $verdict == passed ]] || failures=1
  echo "$part $verdict after $SECONDS s" | tee -a "$out/$part.txt"
done
exit "$failures"
