# shellcheck shell=bash
# Councils beside a lone bot, on SQLite and InspIRCd. docs/performance.md explains the figures.
set -euo pipefail
# shellcheck source=../../scripts/lib/irc.sh
source ../../scripts/lib/irc.sh

knows_all() {
  (($(unsaid console --store "$1" -c status | grep -c 'linked; on IRC as') == $2 - 1))
}

# measure BOTS: prints what council_load does.
measure() (
  local bots=$1 folder=council/$1 addresses=() council=() port member
  started=()
  trap 'kill "${started[@]}" 2>/dev/null || true; wait' EXIT
  mkdir -p "$folder"
  # An exception lets the flooder talk on through its mute, so that every line is voted on.
  cat >"$folder/extra.conf" <<'EOT'
<module name="autoop"><module name="permchannels">
<permchannels channel="#vote" modes="+wwe o:guard*!*@* o:op!*@* m:flooder!*@*">
EOT
  port=$(free_port 16667)
  ../../tests/servers/start.sh inspircd "$folder" "$port" >/dev/null &
  started+=($!)
  await grep 'is now running' "$folder/server.log"

  local listen=$port
  for ((member = 1; member <= bots; member++)); do
    listen=$(free_port $((listen + 1)))
    addresses+=("127.0.0.1:$listen")
  done
  if ((bots > 1)); then unsaid council init "$folder" "${addresses[@]}" >/dev/null 2>&1; fi
  for ((member = 1; member <= bots; member++)); do
    if ((bots > 1)); then council=(--council "$folder/member-$member.toml"); fi
    unsaid bot "irc://127.0.0.1:$port/#vote" --nick "guard$member" --store "$folder/$member.db" \
      --config council/bot.toml "${council[@]}" 2>"$folder/$member.log" &
    started+=($!)
  done
  for ((member = 1; member <= bots; member++)); do
    await bot_is_ready unsaid "$folder/$member.db"
    await knows_all "$folder/$member.db" "$bots"
  done

  council_load "$port" "$bots"
  for ((member = 1; bots > 1 && member <= bots; member++)); do
    unsaid console --store "$folder/$member.db" -c status >"$folder/status"
    grep -q '20,500 votes held' "$folder/status"
    (($(grep -c 'no dissent' "$folder/status") == bots))
  done
)

rm -rf council && mkdir council
printf 'first_mute = "1h"\n[bot]\nburst = 100000\ncommands_per_second = 100000\n' >council/bot.toml

printf '\n## Council\n\n'
printf '| Bots | PING | Repeat to MODE | 99th percentile | Added, in PINGs | Repeats a second |\n'
printf '| ---: | ---: | ---: | ---: | ---: | ---: |\n'
for bots in 1 4 7; do
  measure "$bots" >council/figures
  read -r ping median slowest rate <council/figures
  alone=${alone:-$median}
  printf '| %d | %d µs | %d µs | %d µs | %d | %d |\n' \
    "$bots" "$ping" "$median" "$slowest" $(((median - alone + ping / 2) / ping)) "$rate"
done
