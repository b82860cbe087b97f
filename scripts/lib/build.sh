# shellcheck shell=bash
# Chooses a platform and builds for it. Sets `root`, and after choose_platform `platform` and `bin`.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=scripts/lib/packages.sh
source "$root/scripts/lib/packages.sh"
# shellcheck source=scripts/lib/dependencies.sh
source "$root/scripts/lib/dependencies.sh"
# shellcheck source=scripts/lib/conda.sh
source "$root/scripts/lib/conda.sh"
# shellcheck source=scripts/lib/gpus.sh
source "$root/scripts/lib/gpus.sh"
# shellcheck source=scripts/lib/configure.sh
source "$root/scripts/lib/configure.sh"

read -ra cmake_flags <<<"${CMAKE_ARGS:-}"

# Moves the leading -D arguments to `cmake_flags`, and the rest to `arguments`.
take_cmake_flags() {
  while [[ ${1:-} == -D?*=* ]]; do
    cmake_flags+=("$1")
    shift
  done
  # shellcheck disable=SC2034
  arguments=("$@")
}

choose_platform() {
  local flag
  platform=${GRIDFIT_PLATFORM:-}
  for flag in "${cmake_flags[@]}"; do
    if [[ $flag == -DGRIDFIT_PLATFORM[:=]* ]]; then platform=${flag#*=}; fi
  done
  : "${platform:=$(best_platform)}"
  [[ $platform =~ ^(amd|nvidia|cpu)$ ]] || die "GRIDFIT_PLATFORM is '$platform': give amd, nvidia or cpu"
  build_folder=$root/build/$platform
  # shellcheck disable=SC2034
  bin=$build_folder/bin
}

compile_targets() {
  cmake --build "$build_folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@" |
    sed -u '/^ninja: no work to do\|Built target/d' && return
  [[ $platform == cpu ]] ||
    say "if the compiler is too old for this GPU, install a newer one and delete $build_folder, or set GRIDFIT_PLATFORM=cpu"
  return 1
}

# build_with_tests ON|OFF TARGET...
build_with_tests() {
  mkdir -p "$build_folder"
  {
    flock 9
    prepare_build "-DGRIDFIT_BUILD_TESTS=$1" && compile_targets "${@:2}"
  } 9>"$build_folder/.lock" >&2
}

# build TARGET...: needs none of the tests' dependencies, but leaves a folder that has tests as it is.
build() {
  if [[ -f $build_folder/CTestTestfile.cmake ]]; then build_with_tests ON "$@"; else build_with_tests OFF "$@"; fi
}
