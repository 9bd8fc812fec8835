#!/usr/bin/env bash
# Tests the Slurm executor on a real one-node cluster. Needs root, and Debian's slurm-wlm, munge, iproute2 and jq.
# Usage: tests/slurm/check.sh OUTSPAN_PROGRAM
set -euo pipefail

# The cluster gets a network, a host name and processes of its own: it has only loopback, and ends with this script.
[[ $$ == 1 ]] || exec unshare --net --uts --pid --fork --mount-proc --kill-child bash "$0" "$@"
outspan=$(readlink -f "$1")
root=$(readlink -f "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*"
  tail -n 20 ./*.log
  exit 1
}

# await WHAT COMMAND... tries the command for up to a minute.
await() {
  for _ in $(seq 300); do
    "${@:2}" >/dev/null 2>&1 && return
    sleep 0.2
  done
  fail "$1"
}

start_cluster() {
  hostname localhost
  ip link set lo up
  # With no other address, glibc's AI_ADDRCONFIG refuses to resolve even localhost.
  ip address add 127.0.0.2/8 dev lo
  chmod 755 .
  mkdir state spool
  head -c 128 /dev/urandom >munge.key
  chmod 600 munge.key
  munged --force --key-file="$work/munge.key" --socket="$work/munge.socket" --pid-file="$work/munge.pid" \
    --log-file="$work/munge.log" --seed-file="$work/munge.seed"
  cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
  export SLURM_CONF=$work/slurm.conf
  slurmctld
  slurmd
  await "the node did not come up" sh -c 'sinfo --noheader --format=%t | grep -x idle'
}

# experiment FILE STAGE_SETTINGS
experiment() {
  cat >"$1" <<JSON
{"version": 1, "evaluate": ["val"],
 "data": {"train": "outspan:sample/oodomain_train/facts.json", "val": "outspan:sample/oodomain_val/facts.json"},
 "models": [{"name": "tuned", "from": "$root/tests/fixtures/models/distilbert",
             "stages": [{"data": ["train"], "batch_size": 4, $2}]}]}
JSON
}

scores() { "$outspan" results --workspace "$1" --json | jq -ce 'map({model, dataset, em, f1}) | select(length > 0)'; }
weights() { cat "$1"/steps/*/model.safetensors | sha256sum; }
starts() { [[ $(cat "$1"/steps/*/events.jsonl | grep -c '"started","update":[1-9]') == "$2" ]]; }
training() { grep -q '"updated"' "$1"/steps/*/events.jsonl; }
idle() { [[ -z $(squeue --noheader) ]]; }
on_slurm=(--executor slurm --partition main --gpus 0)

export OMP_NUM_THREADS=1
start_cluster

experiment sweep.json '"lr": [1e-4, 1e-3, 3e-3], "steps": 20'
"$outspan" run sweep.json --workspace local >local.log 2>&1 || fail "the local sweep"
"$outspan" run sweep.json --workspace "on slurm é" "${on_slurm[@]}" >sweep.log 2>&1 || fail "the sweep on Slurm"
[[ $(scores local) == "$(scores "on slurm é")" && $(weights local) == "$(weights "on slurm é")" ]] || fail "results differ"
echo "A sweep on Slurm gives the local scores and weights."

"$outspan" run sweep.json --workspace refused --executor slurm --partition nowhere >refused.log 2>&1 && fail "no refusal"
grep -q 'check the partition' refused.log || fail "the refusal gives no remedy"
echo "A refused job gives its cause."

experiment long.json '"steps": 1000000'
"$outspan" run long.json --workspace long "${on_slurm[@]}" >long.log 2>&1 &
run=$!
await "training did not start" training long
job=$(squeue --noheader --states=running --format='%i %Z' | while read -r id folder; do
  if grep -q '"updated"' "$folder/events.jsonl"; then echo "$id"; fi
done)
scancel --batch --signal=USR1 "$job"
await "the warned job was not requeued" sh -c "scontrol show job $job | grep 'JobState=PENDING'"
scontrol update JobId="$job" StartTime=now
await "the requeued job did not resume from its checkpoint" starts long 1
echo "A warned job saves a checkpoint, is requeued and resumes."

kill -TERM $run
wait $run && fail "a stopped run reported success" || [[ $? == 3 ]] || fail "a stopped run has the wrong exit status"
await "jobs outlived the stop" idle
echo "Stop cancels the jobs."
echo "4 passed, 0 failed"
