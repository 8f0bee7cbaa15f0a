# shellcheck shell=bash
# Shared by the scripts: moves to the project's root, installs packages, configures and builds.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "$*"
  exit 1
}

# Prints the Debian packages that scripts/lib/packages.txt lists for the given groups.
packages_for() {
  local group package wanted
  while read -r group package; do
    for wanted in "$@"; do
      if [[ $group == "$wanted" ]]; then printf '%s\n' "$package"; fi
    done
  done <scripts/lib/packages.txt
}

# install_packages GROUP...: installs what is missing of those groups.
install_packages() {
  local wanted missing=() as_root=() package
  mapfile -t wanted < <(packages_for "$@")
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt-get. Going on; it needs the likes of: ${wanted[*]}"
    return
  fi
  for package in "${wanted[@]}"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      fail "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing${as_root[*]:+ with sudo}: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# configure PRESET [CMAKE_OPTION...]: warnings are errors in CI only.
configure() {
  local werror=OFF
  if [[ ${CI:-} == true ]]; then werror=ON; fi
  cmake --preset "$@" -DUNSAID_WERROR=$werror --log-level=WARNING >/dev/null
}

# compile PRESET [TARGET...]
compile() {
  cmake --build "build/$1" --parallel "$(nproc)" -- "${@:2}" >&2
}
