#!/usr/bin/env bash
# Fuzzes the data and tokenizer readers under AddressSanitizer and UBSan.
# Usage: tests/fuzz/readers.sh [SECONDS [SEED]]. An input that fails stays in build/fuzz/scratch.
set -euo pipefail
root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
cd "$root"
# shellcheck source=packaging/environment.sh
source packaging/environment.sh
ensure_environment cpu packaging/common.txt packaging/cpu.txt

out=build/fuzz
rm -rf "${out:?}"/{objects,samples,scratch}
mkdir -p "$out"/{bin,objects,samples,scratch,share}
ln -sfn "$root/resources" "$out/share/outspan"

compiler=$prefix/bin/clang++
flags=(-std=c++20 -O1 -gline-tables-only "-fsanitize=address,undefined" -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
for source in core/base/{files,format,hash,install,interrupt,names}.cpp core/{text,data,data/formats}/*.cpp \
  tests/fuzz/readers.cpp; do
  "$prefix/bin/ccache" "$compiler" "${flags[@]}" -I. -isystem "$prefix/include" -c "$source" \
    -o "$out/objects/${source//\//-}.o"
done
"$compiler" "${flags[@]}" "$out"/objects/*.o -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lutf8proc -lz -lcrypto \
  -o "$out/bin/fuzz_readers"

gzip -c tests/fixtures/inputs/mrqa-inclusive-end.jsonl >"$out/samples/mrqa.jsonl.gz"
"$out/bin/fuzz_readers" "${1:-60}" "${2:-1}" "$out/scratch" tests/fixtures/inputs/* tests/fuzz/samples/* \
  "$out"/samples/* tests/fixtures/wordpiece/uncased/tokenizer.json
