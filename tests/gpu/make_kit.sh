#!/usr/bin/env bash
# Packs what check.sh needs besides PyTorch, for a GPU machine that has no network: the small libraries that the engine
# links, from the environment of `./run`, and DistilBERT's configuration and vocabulary.
#
#   tests/gpu/make_kit.sh KIT.tar.xz
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../..
# shellcheck source=packaging/environment.sh
source "$root/packaging/environment.sh"
(($# == 1)) || fail "name the file to write, such as kit.tar.xz."
ensure_environment cpu "$root/packaging/common.txt" "$root/packaging/cpu.txt"
kit=$(mktemp -d)
trap 'rm -rf "$kit"' EXIT

(
  cd "$prefix"
  cp -a --parents include/{CLI,SQLiteCpp,curl,nlohmann,openssl,reproc,reproc++} \
    include/{sentencepiece_processor,sqlite3,utf8proc,zconf,zlib}.h \
    share/cmake/{CLI11,nlohmann_json} lib/cmake/{SQLiteCpp,reproc,reproc++} \
    lib/lib{SQLiteCpp,crypto,curl,reproc,reproc++,sentencepiece,sqlite3,ssl,utf8proc,z}.* "$kit"
)
ldd "$prefix"/lib/lib{SQLiteCpp,curl,sentencepiece}.so | grep -o "=> $prefix/[^ ]*" | cut -c4- | sort -u |
  while read -r library; do [[ -e $kit/lib/${library##*/} ]] || cp --dereference "$library" "$kit/lib"; done
"$prefix/bin/x86_64-conda-linux-gnu-strip" --strip-debug "$kit"/lib/libstdc++.so.6

mkdir "$kit/model"
for file in config.json tokenizer_config.json vocab.txt; do
  curl -fsSL --retry 3 -o "$kit/model/$file" \
    "${HF_ENDPOINT:-https://huggingface.co}/distilbert/distilbert-base-uncased/resolve/main/$file"
done
XZ_OPT=-1 tar -cJf "$1" -C "$kit" .
