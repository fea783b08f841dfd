#!/usr/bin/env bash
# Runs a search as a Slurm job array, and merges the shards when they have ended.
#
#     slurm-submit.sh [SBATCH-OPTION...] FOLDER SHARDS ARGUMENT...
#     slurm-submit.sh --time=4:00:00 --cpus-per-task=8 run14 16 dominate 14 --size 8 --count
#
# FOLDER, which every node must see, gets a checkpoint for each shard, a log for each task, and at
# the end answer.txt and answer.json. Submitting the same again resumes. QUADRILLE names the
# command, if it is not on the PATH. --array=%N lets at most N tasks run at once. It prints the
# numbers of the array and of the merge.
set -euo pipefail

options=() indices=
while [[ ${1:-} == --* ]]; do
    case $1 in
    --array=*) indices=${1#*=} ;;
    *) options+=("$1") ;;
    esac
    shift
done
if (($# < 3)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 [--SBATCH-OPTION=VALUE...] FOLDER SHARDS ARGUMENT..." >&2
    exit 2
fi
if [[ ! $indices =~ ^(1-$2)?(%[1-9][0-9]*)?$ ]]; then
    echo "$0: every shard must run: write --array=%N or --array=1-$2%N for N at once" >&2
    exit 2
fi
throttle=${BASH_REMATCH[2]}
if ! command=$(command -v "${QUADRILLE:-quadrille}"); then
    echo "$0: cannot find ${QUADRILLE:-quadrille}: set QUADRILLE to the command's path" >&2
    exit 2
fi
mkdir -p "$1"
command=$(realpath "$command") folder=$(realpath "$1") shards=$2
shift 2
# In the name of a log, Slurm reads % as the start of a pattern.
logs=${folder//%/%%}
# The folder may hold the checkpoints of another question. So a task marks each shard that it has found
# to be finished, and only those are merged.
rm -f "$folder/answer.txt" "$folder/answer.json"
find "$folder" -maxdepth 1 -regex '.*/[0-9]+\.done' -delete

# An index must be below MaxArraySize, and a site may cap the number of tasks too.
config=$(scontrol show config) tasks=$shards
if [[ $config =~ MaxArraySize\ *=\ *([0-9]+) ]] && ((tasks >= BASH_REMATCH[1])); then
    tasks=$((BASH_REMATCH[1] - 1))
fi
if [[ $config =~ max_array_tasks=([0-9]+) ]] && ((tasks > BASH_REMATCH[1])); then
    tasks=${BASH_REMATCH[1]}
fi

# The jobs would inherit these: a default array, and the state of a job that this script runs in.
unset SBATCH_ARRAY_INX SLURM_CPUS_PER_TASK SLURM_RESTART_COUNT

array=$(sbatch --parsable "${options[@]}" --array="1-$tasks$throttle" --output="$logs/%a.log" \
    "$(dirname "$(realpath "$0")")/slurm-shard.sh" "$command" "$folder" "$shards" "$tasks" "$@")
array=${array%%;*}

# The merge runs even if a shard fails, so that its log names the shards that are unfinished.
merge=$(
    sbatch --parsable "${options[@]}" --job-name=quadrille-merge --cpus-per-task=1 \
        --dependency="afterany:$array" --output="$logs/merge.log" <<EOF
#!/usr/bin/env bash
set -e
cd ${folder@Q}
finished=()
for ((shard = 1; shard <= $shards; shard++)); do
    if [[ -e \$shard.done ]]; then finished+=("\$shard.ckpt"); fi
done
if ((\${#finished[@]} == 0)); then
    echo "no shard has finished: see the logs of the tasks" >&2
    exit 2
fi
${command@Q} merge "\${finished[@]}" --json >answer.part
mv answer.part answer.json
${command@Q} merge "\${finished[@]}" >answer.part
mv answer.part answer.txt
EOF
)
echo "$array ${merge%%;*}"
