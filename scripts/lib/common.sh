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

# apt_as_root ADVICE ARGUMENT...: runs apt-get. Where it cannot, it says to run "apt-get ADVICE".
apt_as_root() {
  local as_root=()
  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      fail "Packages are missing and there is no sudo. As root, run: apt-get $1"
    as_root=(sudo)
    say "Running: sudo apt-get ${*:2}"
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get "${@:2}" >&2
}

# install_packages GROUP...: installs what is missing of those groups.
install_packages() {
  local wanted missing=() package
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

  say "Installing: ${missing[*]}"
  apt_as_root "install ${missing[*]}" update -qq
  apt_as_root "install ${missing[*]}" install -y -qq --no-install-recommends "${missing[@]}"
}

# Unpacks the packages of the group "unpack" into build/servers. To install them would start IRC
# servers at every boot, and AppArmor would keep them from reading our settings.
unpack_servers() {
  local package missing=() download
  install_packages servers
  for package in $(packages_for unpack); do
    [[ -x ${UNSAID_SERVERS:-build/servers}/usr/sbin/$package ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if [[ -n ${UNSAID_SERVERS:-} ]] || ! command -v apt-get >/dev/null; then
    fail "Set UNSAID_SERVERS to a folder whose usr/sbin holds: ${missing[*]}"
  fi

  say "Unpacking into build/servers: ${missing[*]}"
  download=$(mktemp -d)
  if ! (cd "$download" && apt-get download -qq "${missing[@]}" 2>/dev/null); then
    apt_as_root update update -qq
    (cd "$download" && apt-get download -qq "${missing[@]}" >&2)
  fi
  mkdir -p build/servers
  for package in "$download"/*.deb; do dpkg-deb --extract "$package" build/servers; done
  rm -r "$download"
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
