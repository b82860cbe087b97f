# shellcheck shell=bash
# What every stage starts with. A stage installs what it needs, so that it can run alone.
set -euo pipefail
# shellcheck source=scripts/lib/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib/build.sh"
cd "$root"

install_packages "${build_packages[@]}" ccache git
# Stages build the same files in several folders.
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_DIR=$root/build/ccache CCACHE_BASEDIR=$root
CMAKE_BUILD_PARALLEL_LEVEL=$(nproc)
export CMAKE_BUILD_PARALLEL_LEVEL CMAKE_GENERATOR=Ninja

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

skip() {
  say "skipped: $*"
  exit 77
}

configure() { cmake --log-level=WARNING "$@" >/dev/null; }

# configure_preset PRESET FLAGS...: as a unity build, since most of a file's time goes on headers.
configure_preset() { configure -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 --preset "$@"; }

# Shows only what goes wrong.
compile() { cmake --build "$@" | { grep -v '^\[[0-9]*/[0-9]*\]' || true; }; }

# build_on_cpu TARGET...
build_on_cpu() {
  configure_preset cpu -DGRIDFIT_WERROR=ON
  compile build/cpu --target "$@"
}

install_npm_packages() {
  install_node
  command -v npm >/dev/null || install_packages npm
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts --no-audit --no-fund
}

# consume HOW FLAGS...: builds tests/consumer in $work/HOW.
consume() {
  configure -S tests/consumer -B "$work/$1" -DHOW="$1" "${@:2}" && compile "$work/$1"
}

# check_machine_code BUILD TARGETS
check_machine_code() {
  install_node
  install_packages llvm-22
  build_on_cpu gridfit
  AMD_BUILD=$1 TARGETS=$2 node tests/machine-code/machine-code.test.js
}
