# shellcheck shell=bash
# Installs what is missing. Everything here prints to stderr, so that stdout is gridfit's alone.

say() { echo "$(basename "$0"): $*" >&2; }

die() {
  say "$@"
  exit 1
}

# shellcheck disable=SC2034
build_packages=(
  cmake g++ libbenchmark-dev libboost-context-dev libboost-math-dev libcli11-dev libcsv-dev
  libelf-dev libfmt-dev libgmock-dev libgtest-dev libjs-chart.js libmsgpack-cxx-dev libpcre2-dev
  libsqlite3-dev libzstd-dev ninja-build nlohmann-json3-dev pkg-config
  rapidjson-dev zlib1g-dev
)

# shellcheck disable=SC2034
rocm_packages=(hipcc libamdhip64-dev librocprim-dev rocm-device-libs)

# They compile the binaries that the tests give to `gridfit inspect`.
# shellcheck disable=SC2034
clang_packages=(clang-22 clang-tools-22 lld-22 llvm-22)

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

can_be_root() {
  ((EUID == 0)) || sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v 2>/dev/null; }
}

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]; }

# Fails, having printed what is needed, where it cannot install.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "this is not Debian or Ubuntu; it needs your system's equivalents of: $*"
    return 0
  fi
  local package missing=()
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  if ! can_be_root; then
    say "packages are missing. As root, run: apt-get install ${missing[*]}"
    return 1
  fi
  say "installing ${missing[*]}"
  local log
  log=$({ as_root apt-get update -qq || true; } 2>&1 &&
    as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" 2>&1) && return 0
  tail -n 20 <<<"$log" >&2
  return 1
}

# A Node.js that the user already has is left alone.
install_node() {
  command -v node >/dev/null || install_packages nodejs
}
