#!/usr/bin/env bash
# Runs one Outspan step, given as the arguments, inside a Slurm job. Slurm sends USR1 shortly before the time limit:
# the step saves a checkpoint and exits with status 3, and the job goes back into the queue to resume.
warned=
"$@" &
step=$!
trap 'warned=1; kill -USR1 $step' USR1
trap 'kill -TERM $step' TERM

# A signal ends `wait` early, while the step is still saving.
while kill -0 $step 2>/dev/null; do wait $step; done
wait $step
status=$?

[[ -n $warned && $status != [012] ]] && scontrol requeue "$SLURM_JOB_ID"
exit $status
