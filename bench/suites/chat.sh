# shellcheck shell=bash
# `unsaid filter` and `unsaid learn` on logs, under the chat rules and with learned nicknames.
source "$(dirname "$0")/../chat_suite.sh"

file=$(workload irc 10000000)
heading "filter and learn, 10000000 lines" "$file"
line_tools "$file"
# shellcheck disable=SC2016 # The inner shell expands $0.
race "$rounds" \
  -- filter unsaid filter "$file" \
  -- "filter --threads 1" unsaid filter --threads 1 "$file" \
  -- "filter --rules strict" unsaid filter --rules strict "$file" \
  -- "filter --preset gentle" unsaid filter --preset gentle "$file" \
  -- learn sh -c 'rm -f large.db && unsaid learn --store large.db --channel c "$0" 2>/dev/null' "$file" \
  "${tools[@]}"

fingerprints=$(unsaid store check --store large.db | sed -n 's/^c: //p' | tr -dc 0-9)
echo
mawk -v bytes="$(wc -c <large.db)" -v count="$fingerprints" \
  'BEGIN { printf "%d fingerprints, %.1f bytes each on disk\n", count, bytes / count }'

rm -f small.db
head "$file" | unsaid learn --store small.db --channel c 2>/dev/null
heading "opening a store" large.db
race 51 \
  -- "10 lines" unsaid filter --store small.db /dev/null \
  -- "10000000 lines" unsaid filter --store large.db /dev/null

file=$(workload scripts 10000000)
heading "filter, a third in other scripts" "$file"
line_tools "$file"
race "$rounds" -- filter unsaid filter "$file" "${tools[@]}"
