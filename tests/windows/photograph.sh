#!/usr/bin/env bash
# photograph.sh JOINWATCH_EXE PIPELINE FOLDER: opens the window in each language, takes its picture, and closes it.
set -euo pipefail
joinwatch=$1 pipeline=$2 folder=$3

for language in en_US zh_CN; do
    LANG=$language wine "$joinwatch" "Z:$pipeline" &
    sleep 30
    import -window root -trim "$folder/window-$language.png"
    wine taskkill /im joinwatch.exe >/dev/null # This asks the window to close.
    wait $!
    echo "Look at $folder/window-$language.png" >&2
done
