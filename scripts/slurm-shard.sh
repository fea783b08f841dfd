#!/usr/bin/env bash
#SBATCH --job-name=quadrille
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60
#
# One task of the job array that slurm-submit.sh submits. Task T does shards T, T + TASKS, and so on.
#
#     slurm-shard.sh COMMAND FOLDER SHARDS TASKS ARGUMENT...
#
# A task that is pre-empted, killed or about to run out of time goes back into the queue, and then
# resumes from its checkpoints.
set -u
command=$1 folder=$2 shards=$3 tasks=$4
shift 4

# Without --cpus-per-task, as with --exclusive, the task has all that it was given on the node.
threads=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}
search='' warned=0 status=0
trap 'warned=1; kill -TERM "$search" 2>/dev/null' USR1 TERM

for ((shard = SLURM_ARRAY_TASK_ID; shard <= shards; shard += tasks)); do
    # A warning that came too late for one search stops the next.
    if ((warned)); then
        status=3
        break
    fi
    "$command" "$@" --shard "$shard/$shards" --checkpoint "$folder/$shard.ckpt" \
        --threads "$threads" &
    search=$!
    if ((warned)); then kill -TERM "$search"; fi

    # A trapped signal ends a wait early, and the search needs a moment more to save.
    while kill -0 "$search" 2>/dev/null; do wait "$search"; done
    wait "$search"
    status=$?
    ((status == 0)) || break
    : >"$folder/$shard.done"
done

# 3 is a stop, 137 SIGKILL, and 143 SIGTERM before the search began. A task that is no longer
# RUNNING was ended by Slurm, which requeues it after a pre-emption but not after scancel.
task=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
if ((status == 3 || status == 137 || status == 143)) &&
    ((${SLURM_RESTART_COUNT:-0} < ${QUADRILLE_RESTARTS:-100})) &&
    [[ $(squeue --noheader --jobs "$task" --format %T) == RUNNING ]]; then
    echo "shard $shard ended with status $status: requeueing" >&2
    scontrol requeue "$task"
fi
exit "$status"
