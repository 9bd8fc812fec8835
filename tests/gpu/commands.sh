#!/usr/bin/env bash
# Tries the commands that run a network on one device, JOBS at a time. check.sh calls it.
#
#   tests/gpu/commands.sh OUTSPAN DEVICE MODEL FOLDER
#
# MODEL needs both heads. The cases' files go into a new folder inside FOLDER, which is removed at the end.
# A case fails if its command does, warns that a fast path gave way, or lets LibTorch warn.
set -uo pipefail
root=$(readlink -f "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../..")
program=$(readlink -f "$1") device=$2 model=$(readlink -f "$3")
folder=$(mktemp -d -p "$(readlink -f "$4")" commands.XXXXXX) || exit
trap 'rm -rf "$folder"' EXIT
sample=$root/resources/sample
translators=$root/tests/fixtures/translation
export OUTSPAN_CACHE=$folder/cache OMP_NUM_THREADS=1

outspan() {
  "$program" "$@" --device "$device"
}

same_as_the_cpu() {
  OUTSPAN_PRECISION=fp32 outspan "$@" -o device.json &&
    OUTSPAN_PRECISION=fp32 device=cpu outspan "$@" -o cpu.json && cmp device.json cpu.json
}

# On the sample, with MODEL for each of the Hub's.
recipe() {
  sed -E "s#(\"(from|mlm_head)\": )\"[^\"]+/[^\"]+\"#\1\"$model\"#g; s#\"datasets/#\"$sample/#g" \
    "$root/resources/recipes/$1.json" >recipe.json && outspan run recipe.json --workspace workspace
}

updates_logged() {
  grep -s '"type":"updated"' model/events.jsonl | grep -c .
}

case_predict() {
  same_as_the_cpu predict "$sample/oodomain_val" --model "$model"
}

case_ask() {
  outspan ask "$root/docs" --model "$model" --question "Which card is chosen?"
}

case_explain() {
  outspan explain - --model "$model" --question "Who keeps bees?" <<<"Ivo keeps bees, and Lena keeps goats."
}

case_back_translate() {
  local copies=(augment toy.csv --method back-translation --forward "$translators/marian" --backward "$translators/flan")
  printf '%s\n' context,question,answer 'The big dog sees the king.,Who sees the king?,big dog' >toy.csv
  same_as_the_cpu "${copies[@]}" && grep 'Who watches the king' device.json &&
    outspan "${copies[@]}" --temperature 0.8 -o sampled.json
}

case_distill() {
  outspan train --model "$model" --method distill --teacher "$model" --data "$sample/oodomain_train" \
    --steps 8 --accumulate 2 --layer-decay 0.9 -o student
}

case_interrupt_and_resume_on_the_cpu() {
  local train=(train --model "$model" --data "$sample/oodomain_train" --steps 1000000 --batch-size 2 -o model)
  local where wanted
  for where in "$device" "$device" cpu; do
    wanted=$(($(updates_logged) + 3))
    "$program" "${train[@]}" --device "$where" &
    while kill -0 $! && (($(updates_logged) < wanted)); do sleep 0.1; done
    kill $!
    wait $!
    (($? == 3)) || return
  done
  (($(grep -c '^Resuming after update' log) == 2))
}

case_quick_study() {
  recipe quick-study
}

case_recommended() {
  recipe recommended
}

case_meta_learning() {
  local method
  for method in fomaml maml reptile; do
    outspan train --model "$model" --method "$method" --data "$sample/oodomain_train" \
      --steps 4 --tasks 2 --inner-steps 2 -o "$method" || return
  done
}

run_case() {
  local verdict=passed
  SECONDS=0
  mkdir -p "$folder/$1" && cd "$folder/$1" || return
  "case_$1" >log 2>&1 && ! grep -qE '^Warning: .*(slower|ran out of memory|The CPU is used)|^\[W' log || verdict=FAILED
  echo "$1 $verdict after $SECONDS s"
  if [[ $verdict == passed ]]; then touch passed; else tail -n 8 log; fi
}

mapfile -t cases < <(compgen -A function case_)
for name in "${cases[@]}"; do
  (($(jobs -pr | wc -l) < ${JOBS:-1})) || wait -n
  run_case "${name#case_}" &
done
wait
passed=("$folder"/*/passed)
[[ -e ${passed[0]} ]] && ((${#passed[@]} == ${#cases[@]}))
