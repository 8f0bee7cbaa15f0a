# shellcheck shell=bash
# Shared by the demo and the bot's benchmark.

# free_port FIRST: prints the first TCP port from there on that no socket is using.
free_port() {
  local port=$1
  while grep -qs "$(printf '^ *[0-9]*: [0-9A-F]*:%04X ' "$port")" /proc/net/tcp /proc/net/tcp6; do
    port=$((port + 1))
  done
  echo "$port"
}

# await COMMAND...: repeats the command until it succeeds, for up to a minute.
await() {
  local deadline=$((SECONDS + 60))
  until "$@" >/dev/null 2>&1; do
    if ((SECONDS > deadline)); then
      echo "Waited in vain for: $*" >&2
      return 1
    fi
    sleep 0.1
  done
}

# bot_is_ready UNSAID STORE: whether the bot can mute in all of its channels.
bot_is_ready() {
  local status
  status=$("$1" console --store "$2" --json -c status) && [[ $status != *'"ready":false'* ]]
}
