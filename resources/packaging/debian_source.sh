# shellcheck shell=bash
# Sourced after tests/setup.sh by what builds a library from Debian's source.

# debian_source PACKAGE: unpacks a source package, with Debian's patches, into the cache and prints its folder.
# It keeps its own apt lists, so that it needs neither root nor deb-src entries.
debian_source() (
    set -e
    local folder=${cache:?}/sources/$1 state=$cache/sources/.apt
    mkdir -p "$state/lists/partial"
    cd "$state"
    exec 9>lock
    flock 9
    if [[ ! -d $folder ]]; then
        # shellcheck disable=SC2016 # apt expands these.
        apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u >sources.list
        local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
            -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)")
        "${apt[@]}" update
        rm -rf download && mkdir download && cd download
        "${apt[@]}" source "$1"
        mv -- */ "$folder"
        rm -- *
    fi >&2
    printf '%s\n' "$folder"
)
