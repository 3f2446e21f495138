#!/usr/bin/env bash
# headless_demo.sh JOINWATCH PIPELINE IMAGE: what ./run shows where there is no display.
set -euo pipefail
joinwatch=$1 pipeline=$2 image=$3
trap 'jobs -p | xargs --no-run-if-empty kill' EXIT

echo "There is no display, so watching for 25 s, for a report and a screenshot." >&2
"$joinwatch" screenshot "$pipeline" --for 25s --output "$image" &
screenshot=$!
"$joinwatch" check "$pipeline" --for 25s &
# `check` exits with 1 or 2 for the incident that the demo sets out to cause, and with 3 if it could not watch.
wait $! || (($? < 3))
wait "$screenshot"
echo "The screenshot is $image" >&2
