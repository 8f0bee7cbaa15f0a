# shellcheck shell=bash
# InspIRCd on loopback, with the module's mode off and on. See docs/performance.md.
set -euo pipefail
# shellcheck source=../../scripts/lib/irc.sh
source ../../scripts/lib/irc.sh

if [[ ! -f ../release/m_unsaid.so ]]; then
  echo "There is no m_unsaid.so: it needs the headers of InspIRCd 3." >&2
  exit 1
fi
server=
trap 'kill $server 2>/dev/null || true; wait' EXIT

# measure LOAD OLD_LINES
measure() {
  rm -rf module && mkdir -p module/modules
  ln -s "$(realpath ../release/m_unsaid.so)" module/modules
  # Each round ends by checking that an old line is refused, which must not mute its author.
  echo 'warnings = 1000' >module/unsaid.toml
  cat >module/extra.conf <<'EOT'
<module name="unsaid">
<unsaid store="unsaid.db" config="unsaid.toml">
<log method="file" type="* -USERINPUT -USEROUTPUT" level="default" target="notices.log" flush="1">
EOT
  seq -f 'an old line, number %.0f' "$2" |
    unsaid learn --store module/unsaid.db --channel '#room' --format plain 2>/dev/null

  local port
  port=$(free_port 16667)
  ../../tests/servers/start.sh inspircd module "$port" >/dev/null &
  server=$!
  await grep 'is now running' module/server.log
  module_load "$port" "$1"
  printf ' %s | %s |\n' "$2" "$(mawk '/VmHWM/ { printf "%.0f MB", $2 * 1024 / 1e6 }' "/proc/$server/status")"
  kill "$server"
  wait "$server" || true
  if grep unjudged module/notices.log; then exit 1; fi
}

printf '\n## Module: the time a line takes in a channel of 50\n\n'
printf '| Load | Mode off | Mode on | Throughput kept | Range | Old lines | Peak memory |\n'
printf '| --- | ---: | ---: | ---: | ---: | ---: | ---: |\n'
measure flood 10
measure flood 1000000
measure turns 1000000
measure quiet 1000000
