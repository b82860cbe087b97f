# shellcheck shell=bash
# Finds the GPUs here and their toolchains, and chooses a platform. Source packages.sh first.

PATH=$PATH:/usr/local/cuda/bin
rocm=${ROCM_PATH:-/opt/rocm}

has_own_rocm() { [[ -x $rocm/llvm/bin/clang++ ]]; }

# Prints their targets, one to a line. Without ROCm it asks the driver, to which gfx90a is 90010.
amd_gpus() {
  local version
  {
    PATH=$rocm/bin:$PATH rocm_agent_enumerator || if [[ -w /dev/kfd ]]; then
      sed -n 's/^gfx_target_version //p' /sys/class/kfd/kfd/topology/nodes/*/properties | while read -r version; do
        printf 'gfx%d%x%x\n' $((version / 10000)) $((version / 100 % 100)) $((version % 100))
      done
    fi
  } 2>/dev/null | grep '^gfx[1-9]' | sort -u || true
}

has_amd_gpu() { [[ -w /dev/kfd || (-d $rocm && -n $(amd_gpus)) ]]; }

# Not counting the graphics inside a Ryzen.
has_amd_card() { has_amd_gpu && amd_gpus | grep -qvE '^gfx(90[29c]|103[3567]|1103|115[023])$'; }

has_nvidia_gpu() { [[ $(nvidia-smi -L 2>/dev/null) == *GPU* ]]; }

nvidia_gpus() { nvidia-smi --query-gpu=compute_cap --format=csv,noheader | tr -d . | sort -u; }

best_platform() {
  if has nvcc && has_nvidia_gpu && ! has_amd_card; then
    echo nvidia
  elif has_amd_gpu; then
    echo amd
  else
    echo cpu
  fi
}
