# shellcheck shell=bash
# Counting against sending every message, and `unsaid batch wbm` against only reading its input.
set -euo pipefail

# Against a good leader's hat these two liars cannot change what anyone takes.
game=(unsaid agree --friends 16 --bad '2,3,4,5,6' --word hat)
"${game[@]}" --liar cat | tail -n +3 >agree.out
"${game[@]}" --liar flip | tail -n +3 | cmp - agree.out

printf '\n## Agreement: N = 16, m = 5, 4 million messages\n\n'
race 5 -- counting "${game[@]}" --liar cat -- 'state machines' "${game[@]}" --liar flip

hats() { mawk -v count="$1" 'BEGIN { while (count--) print "hat" }'; }

for friends in 1000000 10000000; do
  { printf '%s 7\n2 3 4 5 6 7 8\n' "$friends" && hats $((friends - 1)); } >wbm.txt
  unsaid batch wbm wbm.txt | cmp - <(hats $((friends - 8)))

  printf '\n## Agreement: N = %s, m = 7\n\n' "$friends"
  race 11 -- unsaid unsaid batch wbm wbm.txt -- 'wc -w' wc -w wbm.txt
done
