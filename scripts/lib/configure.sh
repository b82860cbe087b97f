# shellcheck shell=bash
# Gets CMake to succeed in the platform's folder, by installing what it lacks. Part of build.sh.
# shellcheck disable=SC2154

environment=$root/build/conda

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build_folder/CMakeCache.txt" 2>/dev/null || true; }

# Prints, one to a line, what tells CMake about the compiler and the GPUs here.
platform_flags() {
  local gpus
  if [[ $platform == amd ]]; then
    gpus=${GPU_TARGETS:-$(amd_gpus | paste -sd ';')}
    : "${gpus:=$(cached GPU_TARGETS)}" "${gpus:=gfx90a;gfx1030}"
    echo "-DGPU_TARGETS=${gpus//[, ]/;}"
    if has_own_rocm; then echo "-DCMAKE_HIP_COMPILER=$rocm/llvm/bin/clang++"; fi
  elif [[ $platform == nvidia ]]; then
    gpus=${CUDAARCHS:-$(! has_nvidia_gpu || nvidia_gpus | paste -sd ';')}
    : "${gpus:=$(cached CMAKE_CUDA_ARCHITECTURES)}" "${gpus:=90}"
    echo "-DCMAKE_CUDA_ARCHITECTURES=$gpus"
  fi
}

missing_programs() {
  local version
  version=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p') || true
  printf '%s\n' 3.21 "$version" | sort -VC || echo CMake
  has ninja || has make || echo Ninja
  [[ -n ${CXX:-} || ${cmake_flags[*]} == *CMAKE_CXX_COMPILER* ]] || has c++ || has g++ || has clang++ || echo compiler
  [[ $platform != amd || ${cmake_flags[*]} == *CMAKE_HIP_COMPILER* ]] || has_own_rocm || has hipcc || echo ROCm
}

# try_cmake FLAG...: where it fails for want of something, `missing` names it.
try_cmake() {
  local generator
  hash -r
  mapfile -t missing < <(missing_programs)
  if [[ " ${missing[*]} " =~ \ (CMake|Ninja|compiler)\  ]]; then
    local libraries=("${needed_to_run[@]:3}")
    [[ $* != *TESTS=ON* ]] || libraries+=(GoogleTest)
    mapfile -t -O "${#missing[@]}" missing < <(not_installed "${libraries[@]}")
  fi
  ((${#missing[@]} == 0)) || return
  generator=$(cached CMAKE_GENERATOR)
  if has ninja; then : "${generator:=Ninja}"; fi
  rm -f "$build_folder/missing.txt"
  cmake -S "$root" --preset "$platform" -G "${generator:-Unix Makefiles}" "$@" &>"$build_folder/cmake.log" && return
  [[ ! -f $build_folder/missing.txt ]] || read -ra missing <"$build_folder/missing.txt"
  ((${#missing[@]} > 0)) || cat "$build_folder/cmake.log"
  return 1
}

build_with_conda() {
  [[ $PATH != "$environment/bin:"* ]] || return 0
  make_environment "$environment" "$root/environment.yml" || return
  use_environment "$environment"
  [[ $platform == amd ]] || return 0
  # Conda's compiler and linker see only conda's own C library, and ROCm needs this system's.
  local flags
  flags="--gcc-install-dir=$(dirname "$("$CXX" -print-libgcc-file-name)") -fuse-ld=lld -Qunused-arguments"
  unset CC CXX
  has_own_rocm || return 0
  export CXX=$rocm/llvm/bin/clang++ CXXFLAGS="$flags ${CXXFLAGS:-}" HIPFLAGS="$flags ${HIPFLAGS:-}"
}

# fetch_chart_js FOLDER: the version that the browser tests use.
fetch_chart_js() {
  local version
  version=$(sed -n 's/.*"chart.js": "\(.*\)".*/\1/p' "$root/package.json")
  has npm && npm install --prefix "$1" --silent --ignore-scripts --fetch-retries=0 "chart.js@$version"
}

# Pages do without charts, so this never fails.
add_chart_js() {
  [[ $(cached GRIDFIT_CHART_JS) == *-NOTFOUND ]] || return 0
  { may_use_apt && install_packages libjs-chart.js; } || fetch_chart_js "$build_folder"
  try_cmake "$@"
  [[ $(cached GRIDFIT_CHART_JS) != *-NOTFOUND ]] || say "pages will have no charts: Chart.js takes apt or npm"
}

# Uses what is installed; else apt; else conda.
configure_somehow() {
  local missing=()
  try_cmake "$@" && return
  # Twice, since CMake may run only once the first round has brought ROCm or CMake itself.
  for _ in 1 2; do
    ((${#missing[@]} > 0)) || return
    { may_use_apt && install_with_apt "${missing[@]}"; } || break
    try_cmake "$@" && return
  done
  ((${#missing[@]} > 0)) || return
  if [[ " ${missing[*]} " != *" ROCm "* ]] && build_with_conda; then
    rm -rf "$build_folder"/CMake{Cache.txt,Files}
    try_cmake "$@" && return
  fi
  ((${#missing[@]} == 0)) || explain_missing "${missing[@]}"
  return 1
}

# prepare_build FLAG...: configures the platform's folder, unless it already has these flags.
prepare_build() {
  local flags
  if has_own_rocm; then export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$rocm; fi
  if [[ $(cached CMAKE_COMMAND) == "$environment"/* ]]; then build_with_conda || return; fi
  mapfile -t flags < <(platform_flags)
  flags+=("$@" "${cmake_flags[@]}")
  [[ -f $build_folder/CMakeCache.txt && $(cat "$build_folder/flags.txt" 2>/dev/null) == "${flags[*]}" ]] && return
  rm -f "$build_folder/flags.txt"
  say "configuring for the $platform platform; GRIDFIT_PLATFORM=amd, nvidia or cpu chooses another"
  configure_somehow "${flags[@]}" || return
  add_chart_js "${flags[@]}"
  [[ $platform != amd ]] || say "building for $(cached GPU_TARGETS); GPU_TARGETS chooses others"
  echo "${flags[*]}" >"$build_folder/flags.txt"
}
