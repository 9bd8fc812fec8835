#!/usr/bin/env bash
# Runs quick-study and keeps its results, less the weights, as the workspace that the first window opens.
# Usage: packaging/make_sample_workspace.sh [WORKSPACE]. A workspace that already holds just that run is reused.
set -euo pipefail
root=$(readlink -f "$(dirname "$0")/..")
workspace=${1:-$(mktemp -d)}
target=$root/resources/sample/workspace

"$root/run" outspan run quick-study --workspace "$workspace"
"$root/run" outspan explain --workspace "$workspace" --model control --split ood_val

rm -rf "$target"
mkdir -p "$target"
cd "$workspace"
find runs steps explanations -name again -prune -o -type f \( -name experiment.json -o -name plan.json -o -name step.json -o -name data.json \
  -o -name trial.json -o -name choice.json -o -name events.jsonl -o -name "done" -o -path '*/predictions*' \
  -o -path 'explanations/*' \) -exec cp --parents -t "$target" {} +
# A data step names the file that it was read from, which is elsewhere on every machine.
sed -i -E 's|"path": ".*/share/outspan/|"path": "outspan:|' "$target"/steps/*/step.json
sed -i '/^{"type":"progressed"/d' "$target"/steps/*/events.jsonl
# The marks list the files as they were before this trimming. An empty mark lists none.
truncate --size=0 "$target"/steps/*/done
