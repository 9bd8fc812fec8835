#!/usr/bin/env bash
# Fuzzes the readers of data, predictions, filters, experiments, tokenizers and weights under AddressSanitizer and UBSan.
# Usage: tests/fuzz/readers.sh [SECONDS [SEED]]. An input that fails stays in build/fuzz/scratch.
set -euo pipefail
root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
cd "$root"
./run sanitize --show-only >/dev/null

out=build/fuzz
rm -rf "$out"
mkdir -p "$out"/{samples,scratch}
gzip -c tests/fixtures/inputs/mrqa-inclusive-end.jsonl >"$out/samples/mrqa.jsonl.gz"
# The header of a real model would be lost among its weights, so this one holds two small tensors.
header='{"a":{"dtype":"F32","shape":[2,1],"data_offsets":[0,8]},"b":{"dtype":"BF16","shape":[2],"data_offsets":[8,12]}}'
printf '%b%s%s' "\\x$(printf %x ${#header})\\0\\0\\0\\0\\0\\0\\0" "$header" 'twelve bytes' >"$out/samples/small.safetensors"
build/sanitize/bin/fuzz_readers "${1:-60}" "${2:-1}" "$out/scratch" tests/fixtures/inputs/* tests/fuzz/samples/* \
  tests/fixtures/cases/*/input.* tests/fixtures/cases/*/tables/* tests/fixtures/containers/{habits.xlsx,lz4.feather} \
  "$out"/samples/* tests/fixtures/wordpiece/uncased/tokenizer.json resources/recipes/{quick-study,paper2-m2}.json
