# shellcheck shell=bash
# What the scripts share. Reading this file moves to the top of the tree.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

is_installed() { dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed; }

# install_packages PURPOSE...: installs those of packages.txt that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed: scripts/packages.txt lists what is needed." >&2
    return
  fi
  local purpose names name missing=() as_root=()
  while read -r purpose names; do
    [[ " $* " == *" $purpose "* ]] || continue
    for name in $names; do is_installed "$name" || missing+=("$name"); done
  done <scripts/packages.txt
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "There is no sudo here: have root install these packages." >&2 && return 1; }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# configure [CMAKE OPTION...]: a build folder that exists keeps its generator.
configure() {
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  cmake -S . -B build "$@"
}

# build [CMAKE --build OPTION...]
build() { cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@"; }
