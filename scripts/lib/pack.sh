# shellcheck shell=bash
# A copy of gpu-check for another machine, and what it needs there. Part of gpu-check.
# shellcheck disable=SC2154

libraries_of() { (($# == 0)) || ldd "$@" | awk '$3 ~ /^\// { print $3 }' | sort -u; }

# The system's C and C++ runtimes, the GPU's runtime and what only that needs must be the other machine's own.
libraries_to_carry() {
  local runtime
  mapfile -t runtime < <(libraries_of "$1"/* | grep -E '/lib(cuda|amd.*|hsa.*)\.so')
  {
    libraries_of "$1/gridfit"
    comm -23 <(libraries_of "$1"/*) <(libraries_of "${runtime[@]}")
  } | sort -u | grep -Ev '/lib(c|m|dl|rt|pthread|cuda|amd.*|hsa.*)\.so|^(/usr)?/lib.*/lib(stdc\+\+|gcc_s)\.so'
}

# matches PREFIX PATTERN FILE...: each different text that follows PREFIX and matches, the newest last.
matches() { { grep -aohP "$1\K$2" "${@:3}" || true; } | sort -uV; }

targets_of() { matches amdgcn-amd-amdhsa-- 'gfx[0-9a-f]+' "$1/gridfit-bench" | paste -sd ' '; }

needs_of() {
  local targets hip
  targets=$(targets_of "$1/bin")
  hip=$(matches 'libamdhip64\.so\.' '\d+' "$1/bin/gridfit-bench" | tail -n 1)
  [[ -z $targets ]] || echo "a GPU that is one of: $targets"
  [[ -z $hip ]] || echo "HIP $hip (libamdhip64.so.$hip), from ROCm $hip"
  matches GLIBC_ '[\d.]+' "$1"/{bin,lib}/* | sed -n '$s/.*/glibc & or later/p'
  [[ -e $1/lib/libstdc++.so.6 ]] || matches GLIBCXX_ '[\d.]+' "$1"/{bin,lib}/* | sed -n '$s/.*/libstdc++ with GLIBCXX_&/p'
}

pack() {
  local program
  mkdir -p "$1"/{bin,lib,specs}
  for program in "${programs[@]}"; do strip -o "$1/bin/$program" "$bin/$program"; done
  libraries_to_carry "$1/bin" | xargs cp -L -t "$1/lib"
  cp "$specs"/*.json "$1/specs"
  cp "$here/gpu-check" "$1"
  cp "$here/lib/pack.sh" "$1/lib"
  echo "packed: copy $1 to the other machine and run gpu-check in it. It needs:"
  needs_of "$1" | tee "$1/needs.txt" | sed 's/^/  /'
}

refuse_to_run() {
  echo "This pack cannot run here: $1. It needs:"
  sed 's/^/  /' "$here/needs.txt"
  return 1
}

check_pack_libraries() {
  local lacking
  lacking=$("${ours[@]}" ldd "$bin"/* 2>&1 | grep -oP "\S+(?= => not found)|version .\K\w[\w.]+(?=' not found)" |
    sort -u | paste -sd ' ') || true
  [[ -z $lacking ]] || refuse_to_run "this machine lacks $lacking"
}

# check_pack_targets DEVICES_JSON: the checks use the first device.
check_pack_targets() {
  local targets gpu
  targets=$(targets_of "$bin")
  gpu=$(sed -n '/"arch": /{s/.*"arch": "\(\w*\).*/\1/p;q}' "$1")
  [[ -z $targets || " $targets " == *" $gpu "* ]] || refuse_to_run "the GPU is a $gpu"
}
