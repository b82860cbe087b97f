# shellcheck shell=bash
# What each system calls the things that cmake/Dependencies.cmake and build.sh can find missing.
# Make comes with Ninja, since the user's own CMake project will look for it.

package_names='
                Debian,Ubuntu                                           RHEL,EPEL               SLES
compiler        g++                                                     gcc-c++                 gcc-c++
CMake           cmake                                                   cmake                   cmake
Ninja           ninja-build,make                                        ninja-build,make        ninja,make
pkg-config      pkg-config                                              pkgconf-pkg-config      pkg-config
Benchmark       libbenchmark-dev                                        google-benchmark-devel  benchmark-devel
Boost.Context   libboost-context-dev                                    boost-devel             libboost_context-devel
Boost.Math      libboost-math-dev                                       boost-devel             libboost_headers-devel
CLI11           libcli11-dev                                            cli11-devel             cli11-devel
fmt             libfmt-dev                                              fmt-devel               fmt-devel
libelf          libelf-dev                                              elfutils-libelf-devel   libelf-devel
msgpack         libmsgpack-cxx-dev                                      msgpack-devel           msgpack-cxx-devel
nlohmann/json   nlohmann-json3-dev                                      json-devel              nlohmann_json-devel
pcre2           libpcre2-dev                                            pcre2-devel             pcre2-devel
RapidJSON       rapidjson-dev                                           rapidjson-devel         rapidjson-devel
sqlite          libsqlite3-dev                                          sqlite-devel            sqlite3-devel
zlib            zlib1g-dev                                              zlib-devel              zlib-devel
zstd            libzstd-dev                                             libzstd-devel           libzstd-devel
GoogleTest      libgmock-dev,libgtest-dev                               gmock-devel,gtest-devel gmock,gtest
ROCm            hipcc,libamdhip64-dev,librocprim-dev,rocm-device-libs   rocm-hip-sdk            rocm-hip-sdk
'

# shellcheck disable=SC2034
needed_to_run=(compiler CMake Ninja pkg-config Benchmark Boost.Context Boost.Math CLI11 fmt libelf msgpack
  nlohmann/json pcre2 RapidJSON sqlite zlib zstd)

os_release=/etc/os-release
system_is() { grep -qsE "^(ID|ID_LIKE|\w+_CODENAME)=.*($1)" "$os_release"; }

installer() {
  if system_is 'debian|ubuntu'; then
    echo apt-get
  elif system_is 'rhel|fedora'; then
    echo dnf
  elif system_is suse; then
    echo zypper
  fi
}

# packages_for NAME...: prints this system's packages, one to a line.
packages_for() {
  local name apt dnf zypper packages
  while read -r name apt dnf zypper; do
    [[ -n $zypper && " $* " == *" $name "* ]] || continue
    if system_is jammy; then apt=${apt/msgpack-cxx/msgpack} apt=${apt/hipcc*/rocm-hip-sdk}; fi
    case $(installer) in
      apt-get) packages=$apt ;;
      dnf) packages=$dnf ;;
      zypper) packages=$zypper ;;
      *) continue ;;
    esac
    tr , '\n' <<<"$packages"
  done <<<"$package_names" | uniq
}

# For when CMake cannot run, and so cannot be asked.
not_installed() {
  local name package
  for name; do
    for package in $(packages_for "$name" | grep . || echo "$name"); do
      is_installed "$package" || { echo "$name" && break; }
    done
  done
}

install_with_apt() {
  local packages
  mapfile -t packages < <(packages_for "$@")
  install_packages "${packages[@]}"
}

explain_missing() {
  say "missing or too old: $*"
  [[ -z $(installer) ]] || say "as root, run: $(installer) install $(packages_for "$@" | paste -sd ' ')"
  if [[ $(installer) == dnf ]]; then say "on RHEL, some of those are in EPEL and CodeReady Builder"; fi
  if [[ " $* " == *" ROCm "* ]]; then
    say "if ROCm is already here, load its module or set ROCM_PATH"
  else
    say "without root, put conda, mamba or micromamba on PATH, or your own copies on CMAKE_PREFIX_PATH"
  fi
}
