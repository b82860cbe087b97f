# shellcheck shell=bash
# A whole Debian system in a folder. Source packages.sh first.

# make_debian_root SUITE FOLDER [PACKAGE...]: beside sid, a package may be NAME/experimental.
make_debian_root() {
  install_packages debian-archive-keyring mmdebstrap
  local options=(--quiet --variant=apt) setting
  # mmdebstrap does not inherit this system's apt settings.
  while read -r setting; do options+=("--aptopt=$setting"); done < <(
    apt-config dump | grep -E '^Acquire::(Check-Valid-Until|https?::Proxy) '
  )
  # shellcheck disable=SC2016
  [[ $* != */experimental* ]] || options+=(--setup-hook='sed -i "p; s/ sid / experimental /" "$1/etc/apt/sources.list"')
  (($# < 3)) || options+=("--include=${*:3}")
  as_root rm -rf "$2.unfinished"
  as_root mmdebstrap "${options[@]}" "$1" "$2.unfinished"
  as_root mv "$2.unfinished" "$2"
}

# in_debian_root FOLDER SOURCE COMMAND...: runs in SOURCE, which is seen there as /source.
in_debian_root() {
  as_root mkdir -p "$1/source"
  # shellcheck disable=SC2016
  as_root unshare --mount bash -ec '
    mount -t proc proc "$0/proc"
    mount --rbind /dev "$0/dev"
    mount --bind "$1" "$0/source"
    exec chroot "$0" env -i -C /source PATH=/usr/sbin:/usr/bin HOME=/root "${@:2}"' "$@"
}
