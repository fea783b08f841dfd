#!/usr/bin/env bash
#SBATCH --job-name=quadrille
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
#
# One task of the job array that slurm-submit.sh submits.
#
#     slurm-shard.sh COMMAND FOLDER SHARDS ARGUMENT...
#
# A task that is pre-empted, killed or about to run out of time goes back into the queue, and then
# resumes from its checkpoint.
set -u
command=$1 folder=$2 shards=$3 shard=$SLURM_ARRAY_TASK_ID
shift 3

"$command" "$@" --shard "$shard/$shards" --checkpoint "$folder/$shard.ckpt" \
    --threads "${SLURM_CPUS_PER_TASK:-1}" &
search=$!
trap 'kill -TERM "$search" 2>/dev/null' USR1 TERM

# A trapped signal ends a wait early, and the search needs a moment more to save.
while kill -0 "$search" 2>/dev/null; do wait "$search"; done
wait "$search"
status=$?

# 3 is a stop, 137 SIGKILL, and 143 SIGTERM before the search began. A task that is no longer
# RUNNING was ended by Slurm, which requeues it after a pre-emption but not after scancel.
task=${SLURM_ARRAY_JOB_ID}_$shard
if ((status == 3 || status == 137 || status == 143)) &&
    ((${SLURM_RESTART_COUNT:-0} < ${QUADRILLE_RESTARTS:-100})) &&
    [[ $(squeue --noheader --jobs "$task" --format %T) == RUNNING ]]; then
    echo "shard $shard ended with status $status: requeueing" >&2
    scontrol requeue "$task"
fi
exit "$status"
