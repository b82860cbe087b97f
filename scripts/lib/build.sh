# shellcheck shell=bash
# Chooses a platform and builds for it. Sets `root`, and after choose_platform `platform` and `bin`.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"

rocm=${ROCM_PATH:-/opt/rocm}
PATH=$PATH:/usr/local/cuda/bin

has_own_rocm() { [[ -x $rocm/llvm/bin/clang++ ]]; }

amd_gpus() {
  PATH=$rocm/bin:$PATH rocm_agent_enumerator 2>/dev/null | grep -v gfx000 | sort -u | paste -sd ';' ||
    true
}

has_nvidia_gpu() { nvidia-smi -L 2>/dev/null | grep -q GPU; }

choose_platform() {
  platform=${GRIDFIT_PLATFORM:-}
  if [[ -z $platform ]]; then
    platform=cpu
    if [[ -w /dev/kfd || (-d $rocm && -n $(amd_gpus)) ]]; then
      platform=amd
    elif command -v nvcc >/dev/null && has_nvidia_gpu; then
      platform=nvidia
    fi
  fi
  [[ $platform =~ ^(amd|nvidia|cpu)$ ]] || die "GRIDFIT_PLATFORM is '$platform': give amd, nvidia or cpu"
  # shellcheck disable=SC2034
  bin=$root/build/$platform/bin
}

install_for_platform() {
  local packages=("${build_packages[@]}")
  # A user's own ROCm is left alone.
  if [[ $platform == amd && $(command -v hipcc || echo /usr/bin/hipcc) == /usr/bin/hipcc ]] && ! has_own_rocm; then
    packages+=("${rocm_packages[@]}")
  fi
  install_packages "${packages[@]}"
}

# Prints, one to a line, what tells CMake about the compiler and the GPUs here.
platform_flags() {
  if [[ $platform == amd ]]; then
    local gpus
    gpus=$(amd_gpus)
    if has_own_rocm; then
      echo "-DCMAKE_PREFIX_PATH=$rocm"
      echo "-DCMAKE_HIP_COMPILER=$rocm/llvm/bin/clang++"
    fi
    echo "-DGPU_TARGETS=${gpus:-gfx90a;gfx1030}"
  elif [[ $platform == nvidia ]]; then
    local architectures=90
    if has_nvidia_gpu; then
      architectures=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | tr -d . | sort -u | paste -sd ';')
    fi
    echo "-DCMAKE_CUDA_ARCHITECTURES=${CUDAARCHS:-$architectures}"
  fi
}

# build TARGET...
build() {
  local folder=$root/build/$platform flags
  install_for_platform
  mkdir -p "$folder"
  (
    flock 9
    if [[ ! -f $folder/build.ninja ]]; then
      say "building for the $platform platform; GRIDFIT_PLATFORM=amd, nvidia or cpu chooses another"
      mapfile -t flags < <(platform_flags)
      cmake -S "$root" --preset "$platform" --log-level=WARNING "${flags[@]}" || exit
    fi
    ninja -C "$folder" -j "$(nproc)" "$@" | sed -u '/^ninja: \(Entering directory\|no work to do\)/d'
  ) 9>"$folder/.lock" >&2 && return
  [[ $platform == cpu ]] ||
    say "if the compiler is too old for this GPU, install a newer one and delete $folder, or set GRIDFIT_PLATFORM=cpu"
  return 1
}
