# shellcheck shell=bash
# The completion library under constant change, against a sorted map.
set -euo pipefail

changing_names unsaid >renames.out
changing_names map | cmp - renames.out

printf '\n## Completion: 100,000 nicknames, a million renames, 100,000 Tabs\n\n'
race 3 -- unsaid changing_names unsaid -- std::map changing_names map
