# shellcheck shell=bash
# Dependencies from conda-forge, for those who may not use apt. Source packages.sh first.

# conda and mamba are often shell functions, whose programs only these variables name.
find_conda() {
  local program
  for program in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
    command -v "$program" && return
  done
}

# make_environment FOLDER FILE: does nothing if FOLDER was already made from such a file.
make_environment() {
  local conda packages log
  cmp -s "$2" "$1/made-from.yml" && return
  conda=$(find_conda) || return
  say "installing $(basename "$2") from conda-forge in $1"
  rm -rf "$1"
  # Not `env create`, which also asks the user's other channels.
  mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - \(\S*\).*/\1/p' "$2")
  if ! log=$("$conda" create --yes --prefix "$1" --override-channels -c conda-forge "${packages[@]}" 2>&1); then
    tail -n 20 <<<"$log" >&2
    return 1
  fi
  cp "$2" "$1/made-from.yml"
}

# Puts FOLDER's programs and libraries first. Its libraries need its own C++ runtime.
use_environment() {
  export PATH=$1/bin:$PATH CC=$1/bin/gcc CXX=$1/bin/g++
  export CMAKE_PREFIX_PATH=$1${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  export LDFLAGS="-L$1/lib -Wl,-rpath,$1/lib -Wl,--allow-shlib-undefined ${LDFLAGS:-}"
}
