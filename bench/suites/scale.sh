# shellcheck shell=bash
# Each command at a usual size and at ten times it, and the bot's memory while a million people pass
# through its channel. docs/performance.md explains the figures.
source "$(dirname "$0")/../chat_suite.sh"
# shellcheck source=../../scripts/lib/irc.sh
source ../../scripts/lib/irc.sh

lines=300000
people=${PEOPLE:-1000000}

# growth LABEL SMALL LARGE COMMAND...: prints a row for the command, given each of the two files.
growth() {
  race 3 -- small "${@:4}" "$2" -- large "${@:4}" "$3" | mawk -F '|' -v label="$1" '
    NR > 2 { cpu[NR] = $5 + 0; peak[NR] = $6 + 0 }
    END {
      if (NR != 4) exit 1
      printf "| %s | %s s | %s s | %.1f | %d MB | %d MB | %.1f |\n", label,
        cpu[3], cpu[4], cpu[4] / cpu[3], peak[3], peak[4], peak[4] / peak[3]
    }'
}

game() { mawk -v n="$1" 'BEGIN { print n, 7; print "2 3 4 5 6 7 8"; while (--n) print "hat" }'; }

printf '\n## Ten times the input\n\n'
printf '| Command | CPU time | At ten times | Ratio | Peak memory | At ten times | Ratio |\n'
printf '| --- | ---: | ---: | ---: | ---: | ---: | ---: |\n'
growth 'batch r9k' "$(workload batch $lines)" "$(workload batch $((10 * lines)))" unsaid batch r9k

for scale in 1 10; do
  complete_workload random $scale >complete-random-$scale.txt
  game $((scale * 1000000)) >wbm-$scale.txt
done
growth 'batch complete' complete-random-{1,10}.txt unsaid batch complete
growth 'batch wbm' wbm-{1,10}.txt unsaid batch wbm

logs=("$(workload irc $lines)" "$(workload irc $((10 * lines)))")
growth filter "${logs[@]}" unsaid filter
# shellcheck disable=SC2016 # The inner shell expands $0.
growth learn "${logs[@]}" \
  sh -c 'rm -f scale.db && unsaid learn --store scale.db --channel "#room" "$0" 2>/dev/null'
# shellcheck disable=SC2016
growth report "${logs[@]}" sh -c 'unsaid report -o scale.html "$0" 2>/dev/null'

has_judged_all() {
  unsaid console --store churn/guard.db --json -c status | grep "\"lines\":$people,"
}

# The bot starts on the store of the larger log, so that SQLite's cache fills at once.
rm -rf churn && mkdir churn && cp scale.db churn/guard.db
# This server sets no pace, so neither does the bot.
printf '%s\n' "${SETTINGS:-}" 'bot = { burst = 100000, commands_per_second = 100000 }' >churn/bot.toml
port=$(free_port 16667)
unsaid bot "irc://127.0.0.1:$port/#room" --nick guard --store churn/guard.db \
  --config churn/bot.toml 2>churn/bot.log &
bot=$!
trap 'kill "$bot" 2>/dev/null || true; wait' EXIT

printf '\n## Bot: %d people pass through\n\n' "$people"
printf '| Tenth |%s\n' "$(printf ' %d |' {1..10})"
printf '| --- |%s\n' "$(printf ' ---: |%.0s' {1..10})"
printf '| Resident MB |'
irc_churn "$port" "$bot" "$people"
await has_judged_all
printf '\nIt judged every line, and gave %d mutes.\n' "$(grep -c ' muted for ' churn/bot.log)"
