#!/usr/bin/env bash
# Packs what check.sh needs besides PyTorch, for a GPU machine that has no network: the libraries that `outspan` links,
# from the environment of `./run`; DistilBERT's configuration and vocabulary; and the benchmark's data.
#
#   tests/gpu/make_kit.sh KIT.tar.xz [DATA...]
#
# DATA is SQuAD JSON, or a folder of it. By default it is the training data of Outspan's sample.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../..
# shellcheck source=packaging/environment.sh
source "$root/packaging/environment.sh"
(($# >= 1)) || fail "name the file to write, such as kit.tar.xz."
data=("${@:2}")
((${#data[@]})) || data=("$root"/resources/sample/{oodomain_train,indomain_train})
ensure_environment cpu "$root/packaging/common.txt" "$root/packaging/cpu.txt"
kit=$(mktemp -d)
trap 'rm -rf "$kit"' EXIT

# The headers, CMake files and libraries of the packages in common.txt, but for the build's tools, Qt, and
# the optional readers of tables.
library_files() {
  local name
  grep -vE '^(#|clangxx|gxx|cmake|ninja|ccache|mold|qt6|libarrow|libparquet|freexl|minizip|expat)' "$root/packaging/common.txt" | sed 's/[=<>].*//' |
    while read -r name; do
      # reproc-cpp leaves its C half to a package of its own.
      sed -nE 's/.*"_path": "((include|lib|share\/cmake)\/[^"]+)".*/\1/p' "$prefix"/conda-meta/{"$name","${name%-cpp}"}-[0-9]*.json
    done | sort -u
}

mkdir "$kit/data" "$kit/model"
for path in "${data[@]}"; do
  [[ ! -e $kit/data/$(basename "$path") ]] || fail "two DATA are named $(basename "$path"); rename one."
  cp -r --dereference --no-preserve=mode "$path" "$kit/data"
done

library_files | (cd "$prefix" && xargs -d '\n' cp -a --parents -t "$kit")
# What those libraries link to, or load, comes too.
find "$kit/lib" -maxdepth 1 -name '*.so' -printf "$prefix/lib/%f\n" | while read -r library; do
  readlink -f "$library"
  ldd "$library" | sed -nE "s|.*=> ($prefix/[^ ]+).*|\1|p"
done | sort -u | while read -r library; do
  [[ -e $kit/lib/${library##*/} ]] || cp --dereference --remove-destination "$library" "$kit/lib"
done
"$prefix/bin/x86_64-conda-linux-gnu-strip" --strip-debug "$kit"/lib/libstdc++.so.6

# conda writes the path of its environment into some libraries' lists of what they need, and the server has no such path.
ensure_environment patchelf <(echo patchelf)
find "$kit/lib" -maxdepth 1 -type f -name '*.so*' | while read -r library; do
  "$prefix/bin/patchelf" --print-needed "$library" | sed -n '\|^/|p' | while read -r needed; do
    "$prefix/bin/patchelf" --replace-needed "$needed" "${needed##*/}" "$library"
  done
done

for file in config.json tokenizer_config.json vocab.txt; do
  curl -fsSL --retry 3 -o "$kit/model/$file" \
    "${HF_ENDPOINT:-https://huggingface.co}/distilbert/distilbert-base-uncased/resolve/main/$file"
done
XZ_OPT=-1 tar -cJf "$1" -C "$kit" .
