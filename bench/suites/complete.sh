# shellcheck shell=bash
# `unsaid batch complete` against a dense trie, at full size and at ten times that.
set -euo pipefail

for scale in 1 10; do
  for kind in random long; do
    input=complete-$kind-$scale.txt
    complete_workload "$kind" "$scale" >"$input"
    unsaid batch complete "$input" >complete.out
    dense_trie "$input" | cmp - complete.out

    printf '\n## Completion: %s words, %s million letters, %s million keys\n\n' \
      "$kind" "$scale" $((5 * scale))
    race $((scale == 1 ? 21 : 3)) \
      -- unsaid unsaid batch complete "$input" \
      -- 'dense trie' dense_trie "$input"
  done
done
