#!/usr/bin/env bash
# Turns a finished build into BUILD/package, a channel that holds the one package. `./run package` starts it.
# Usage: package.sh ENVIRONMENT BUILD cpu|cuda LIST...
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=packaging/environment.sh
source "$here/../environment.sh"
export OUTSPAN_ENVIRONMENT=$1 OUTSPAN_BUILD=$2 OUTSPAN_TORCH=$3
lists=("${@:4}")

# The package of each library that the programs link: no older than the one they were built with, and within its pin.
run_requirements() {
  local library record name version
  patchelf --print-needed "$OUTSPAN_BUILD"/{bin/outspan{,-studio},lib/outspan/arrow.so} | sort -u | while read -r library; do
    # No package holds the C library.
    record=$(grep -lF "\"lib/$library\"" "$OUTSPAN_ENVIRONMENT"/conda-meta/*.json) || continue
    IFS='=' read -r name version _ < <(exact_package "$OUTSPAN_ENVIRONMENT" "$(basename "$record" .json)")
    # Before 1.0, any release may change the ABI.
    if [[ $version == 0.* ]]; then echo "$name ==$version"; else echo "$name >=$version"; fi
    sed -nE "s/^$name=([^=]+)=?/$name \1.* /p; s/^$name([<>])/$name \1/p" "${lists[@]}"
  done | sort -u
  # The programs call the CUDA runtime themselves, so they keep to the release whose headers they were built with.
  sed -nE 's/^cuda-version=(.*)/cuda-version \1.*/p' "${lists[@]}"
  IFS='=' read -r _ version _ < <(exact_package "$OUTSPAN_ENVIRONMENT" 'sysroot_linux-64-*')
  echo "__glibc >=$version"
}

ensure_environment package "$here/tools.txt"
PATH=$prefix/bin:$PATH
OUTSPAN_VERSION=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$OUTSPAN_BUILD/CMakeCache.txt")
export OUTSPAN_VERSION
recipe=$OUTSPAN_BUILD/recipe
channel=$OUTSPAN_BUILD/package

rm -rf "$recipe" "$channel"
mkdir "$recipe"
cp "$here"/{recipe.yaml,build.sh} "$recipe"
run_requirements | sed 's/^/    - /' >>"$recipe/recipe.yaml"
rattler-build build --quiet --recipe "$recipe" --output-dir "$channel" --no-include-recipe --test skip >&2
rm -rf "$channel"/{bld,rattler-build-log.txt}
# rattler-build lets only the owner read the file.
chmod +r "$channel"/linux-64/outspan-*.conda
echo "$channel"/linux-64/outspan-*.conda
