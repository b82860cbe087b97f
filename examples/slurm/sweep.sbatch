#!/usr/bin/env bash
# One shard of a sweep per array task:
#
#   sbatch --array=0-3 --gpus=1 sweep.sbatch shards spec.json [FLAGS]
#   gridfit report shards
#
#SBATCH --job-name=gridfit
#SBATCH --time=01:00:00
# A minute before the limit, a task writes the rows that it has finished.
#SBATCH --signal=B:INT@60
set -euo pipefail

folder=$1
shift
# To rerun one task of four: SHARDS=4 sbatch --array=2 ...
shards=${SHARDS:-$((SLURM_ARRAY_TASK_MAX + 1))}
mkdir -p "$folder"
exec "${GRIDFIT:-gridfit}" sweep --shard "$SLURM_ARRAY_TASK_ID/$shards" \
  --out "$folder/shard-$SLURM_ARRAY_TASK_ID.json" "$@"
