# shellcheck shell=bash
# Installs with apt. Everything here prints to stderr, so that stdout is gridfit's alone.

say() { echo "$(basename "$0"): $*" >&2; }

die() {
  say "$@"
  exit 1
}

has() { command -v "$1" >/dev/null; }

# They compile the binaries that the tests give to `gridfit inspect`.
# shellcheck disable=SC2034
clang_packages=(clang-22 clang-tools-22 lld-22 llvm-22)

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

can_be_root() {
  ((EUID == 0)) || sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v 2>/dev/null; }
}

may_use_apt() { has apt-get && can_be_root; }

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]] || rpm --quiet -q "$1" 2>/dev/null
}

# install_packages PACKAGE...: fails, having printed what is needed, where it cannot install.
install_packages() {
  local package missing=() log
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  if ! may_use_apt; then
    say "these Debian packages are needed, which takes root and apt: ${missing[*]}"
    return 1
  fi
  say "installing ${missing[*]}"
  log=$({ as_root apt-get update -qq || true; } 2>&1 &&
    as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends "${missing[@]}" 2>&1) && return 0
  tail -n 20 <<<"$log" >&2
  return 1
}

# A Node.js that the user already has is left alone.
install_node() { has node || install_packages nodejs; }
