#!/usr/bin/env bash
# Runs a search as a Slurm job array, and merges the shards when they have ended.
#
#     slurm-submit.sh [SBATCH-OPTION...] FOLDER SHARDS ARGUMENT...
#     slurm-submit.sh --time=4:00:00 --cpus-per-task=8 run14 16 dominate 14 --size 8 --count
#
# FOLDER, which every node must see, gets a checkpoint and a log for each shard, and at the end
# answer.txt and answer.json. Submitting the same again resumes. QUADRILLE names the command, if it
# is not on the PATH. It prints the numbers of the array and of the merge.
set -euo pipefail

options=()
while [[ ${1:-} == --* ]]; do
    options+=("$1")
    shift
done
if (($# < 3)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 [--SBATCH-OPTION=VALUE...] FOLDER SHARDS ARGUMENT..." >&2
    exit 2
fi
if ! command=$(command -v "${QUADRILLE:-quadrille}"); then
    echo "$0: cannot find ${QUADRILLE:-quadrille}: set QUADRILLE to the command's path" >&2
    exit 2
fi
mkdir -p "$1"
command=$(realpath "$command") folder=$(realpath "$1") shards=$2
shift 2
# In the name of a log, Slurm reads % as the start of a pattern.
logs=${folder//%/%%}
rm -f "$folder/answer.txt" "$folder/answer.json"

array=$(sbatch --parsable "${options[@]}" --array="1-$shards" --output="$logs/%a.log" \
    "$(dirname "$(realpath "$0")")/slurm-shard.sh" "$command" "$folder" "$shards" "$@")
array=${array%%;*}

# The merge runs even if a shard fails, so that its log names the shards that are unfinished.
merge=$(
    sbatch --parsable "${options[@]}" --job-name=quadrille-merge --cpus-per-task=1 \
        --dependency="afterany:$array" --output="$logs/merge.log" <<EOF
#!/usr/bin/env bash
set -e
cd ${folder@Q}
${command@Q} merge ./*.ckpt --json >answer.part
mv answer.part answer.json
${command@Q} merge ./*.ckpt >answer.part
mv answer.part answer.txt
EOF
)
echo "$array ${merge%%;*}"
