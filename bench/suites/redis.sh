# shellcheck shell=bash
# What a line costs in Redis, and filter and learn on it beside SQLite. See docs/performance.md.
set -euo pipefail
# shellcheck source=../../scripts/lib/irc.sh
source ../../scripts/lib/irc.sh

rm -rf redis && mkdir redis
port=$(free_port 16379)
../../tests/servers/redis.sh "$PWD/redis" "$port" --appendonly yes >/dev/null &
server=$!
trap 'kill "$server"; wait' EXIT
url=redis://127.0.0.1:$port

ask() { redis-cli -h 127.0.0.1 -p "$port" "$@"; }
used_memory() { ask INFO memory | mawk -F '[:\r]' '$1 == "used_memory" { print $2 }'; }
lines() { seq -f 'line %.0f' "$1"; }
await ask PING

printf '\n## Redis: memory\n\n| Fingerprints | Bytes each |\n| ---: | ---: |\n'
ask CONFIG SET appendonly no >/dev/null
lines 1 | unsaid learn --store "$url" --channel '#room' 2>/dev/null
for count in 100000 1000000 3000000; do
  ask FLUSHALL >/dev/null
  before=$(used_memory)
  lines "$count" | unsaid learn --store "$url" --channel '#room' 2>/dev/null
  # Reading it all also finishes any growth of the table.
  unsaid store check --store "$url" >/dev/null 2>&1
  printf '| %d | %d |\n' "$count" $((($(used_memory) - before) / count))
done

# rate COMMAND STORE: lines a second into an empty store, the median of three runs.
rate() {
  local start
  for _ in 1 2 3; do
    ask FLUSHALL >/dev/null
    rm -f redis/store.db*
    start=${EPOCHREALTIME/[.,]/}
    unsaid "$1" --store "$2" --channel '#room' redis/log >/dev/null 2>&1
    echo $((500000 * 1000000 / (${EPOCHREALTIME/[.,]/} - start)))
  done | sort -n | sed -n 2p
}

printf '\n## Redis: 500,000 new lines\n\n'
printf '| Command | Redis, lines/s | SQLite, lines/s | Ratio |\n| --- | ---: | ---: | ---: |\n'
ask FLUSHALL >/dev/null
ask CONFIG SET appendonly yes >/dev/null
lines 500000 >redis/log
for command in filter learn; do
  mawk -v name="$command" -v redis="$(rate "$command" "$url")" \
    -v sqlite="$(rate "$command" redis/store.db)" \
    'BEGIN { printf "| %s | %d | %d | %.2f |\n", name, redis, sqlite, redis / sqlite }'
done
