# shellcheck shell=bash
# `unsaid batch r9k` against a tuned scalar solution and the usual tools.
source "$(dirname "$0")/../chat_suite.sh"

# agree FILE: stops unless both solutions give the same answer.
agree() { cmp <(unsaid batch r9k "$1") <(scalar_r9k "$1"); }

for lines in 3000000 10000000; do
  file=$(workload batch $lines)
  agree "$file"
  heading "batch r9k, $lines lines" "$file"
  echo "$(unsaid batch r9k "$file" | grep -c OSTAVI) distinct lines"$'\n'
  line_tools "$file"
  # shellcheck disable=SC2016 # The inner shell expands $0.
  race "$rounds" \
    -- "unsaid, 2 threads" unsaid batch r9k --threads 2 "$file" \
    -- "unsaid, 1 thread" unsaid batch r9k --threads 1 "$file" \
    -- "unsaid, from a pipe" sh -c 'cat "$0" | unsaid batch r9k --threads 2' "$file" \
    -- scalar scalar_r9k "$file" \
    "${tools[@]}" \
    -- "wc -l" wc -l "$file"
done

file=$(workload batch 31500)
agree "$file"
heading "batch r9k, the task's own size" "$file"
race 101 -- unsaid unsaid batch r9k "$file" -- scalar scalar_r9k "$file"

# Four times the input should take no more than four times as long.
for shape in nicknames huge prefixes; do
  small=$(workload $shape 250000)
  large=$(workload $shape 1000000)
  agree "$large"
  heading "batch r9k, hostile: $shape" "$large"
  race "$rounds" \
    -- "unsaid, a quarter of it" unsaid batch r9k "$small" \
    -- unsaid unsaid batch r9k "$large" \
    -- scalar scalar_r9k "$large"
done
