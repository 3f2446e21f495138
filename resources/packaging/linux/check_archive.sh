#!/usr/bin/env bash
# check_archive.sh ARCHIVE: as root on Debian 12, tries the archive in a bare Debian 11 against the lab's servers.
# The servers and the display are outside that root, as they are for a bastion host. Pictures go beside the archive.
set -euo pipefail
JOINWATCH_CONDA=1
# shellcheck source=tests/setup.sh
source "$(dirname "$0")/../../../tests/setup.sh"
archive=$(realpath "${1:?Name the archive that make_archive.sh printed.}")
bare=$cache/debian-11

if (($# == 1)); then
    install_packages build
    install_from_debian archive_check
    install_servers
    build joinwatch-lab
    [[ -x $bare/usr/sbin/update-ca-certificates ]] || debootstrap --variant=minbase --include=ca-certificates bullseye "$bare" >&2
    exec "$build/bin/joinwatch-lab" --workload calm -- xvfb-run --auto-servernum --server-args='-screen 0 1366x768x24' \
        "$0" "$archive" {}
fi

pipeline=$2
guest=$(mktemp --directory)
home=$guest/home/dba
trap 'jobs -p | xargs --no-run-if-empty kill; wait; rm -rf --one-file-system "$guest"' EXIT

# Links to the unpacked program from a folder with an awkward name, in a root with no fonts, X11 or time zones.
install_archive() {
    cp --archive "$bare/." "$guest"
    rm -rf "$guest/usr/share/zoneinfo"
    mkdir -p "$guest/opt/数据库 tools" "$home"
    tar --extract --file "$archive" --directory "$guest/opt/数据库 tools" --strip-components 1
    ln -s "/opt/数据库 tools/bin/joinwatch" "$guest/usr/local/bin"
    cp "$pipeline" "$home/plain.toml"
    cp "$XAUTHORITY" "$home/.Xauthority"
    chown --recursive nobody "$home"
}

as_dba=(unshare --mount-proc --root="$guest" --wd=/home/dba --setuid=65534 --setgid=65534
    env --unset=XAUTHORITY --unset=SSL_CERT_FILE --unset=SSL_CERT_DIR --unset=LC_ALL
    HOME=/home/dba PATH=/usr/local/bin:/usr/bin:/bin LANG=C.UTF-8)

# expect PATTERN ARGUMENT...: joinwatch prints that, whatever its verdict on the lab.
expect() {
    say "joinwatch ${*:2}"
    local output
    output=$("${as_dba[@]}" joinwatch "${@:2}" 2>&1) || true
    if ! grep --extended-regexp --max-count=1 "$1" <<<"$output"; then
        say "It did not print '$1', but:" "$output"
        return 1
    fi
}

setting() {
    sed -n "s/^$1 = \"\?\([^\"]*\)\"\?$/\1/p" "$pipeline"
}

# Gives both servers a certificate that the root does not trust yet, and writes tls.toml, which verifies it.
turn_on_tls() {
    local key=$guest/root/lab.key certificate=$guest/usr/local/share/ca-certificates/lab.crt socket
    openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=lab -addext subjectAltName=IP:127.0.0.1 \
        -keyout "$key" -out "$certificate" 2>/dev/null
    local mysql=("$servers/mysql-8.4/bin/mysql" --no-defaults --skip-column-names) password
    password=$(setting password_env)
    socket=$(MYSQL_PWD=${!password} "${mysql[@]}" -h 127.0.0.1 -P "$(setting port)" -u "$(setting user)" -e 'SELECT @@socket')
    "${mysql[@]}" --socket="$socket" -u root -e "SET sql_log_bin = 0;
        SET GLOBAL ssl_ca = '$certificate', GLOBAL ssl_cert = '$certificate', GLOBAL ssl_key = '$key'; ALTER INSTANCE RELOAD TLS"
    local search port=$((RANDOM % 2000 + 10000))
    search=$(setting url)
    socat "OPENSSL-LISTEN:$port,bind=127.0.0.1,fork,verify=0,cert=$certificate,key=$key" "TCP:${search#http://}" 2>/dev/null &
    sed "s|^\[mysql\]|&\ntls = \"verify\"|; s|$search|https://127.0.0.1:$port|" "$pipeline" >"$home/tls.toml"
}

# photograph LANGUAGE
photograph() {
    "${as_dba[@]}" LC_MESSAGES="$1" joinwatch tls.toml &
    timeout 60 xdotool search --sync --onlyvisible --class joinwatch >/dev/null
    sleep 15
    import -window root "${archive%.tar.xz}-$1.png"
    kill $! && wait $!
    say "Look at ${archive%.tar.xz}-$1.png"
}

install_archive
counted='"combined": *[1-9]'
# The account's first login, so MySQL has no cached password and asks for its RSA key to be used.
expect "$counted" check plain.toml --format json

turn_on_tls
expect 'cannot be verified' check tls.toml --unmask
chroot "$guest" /usr/sbin/update-ca-certificates >/dev/null
expect "$counted" check tls.toml --format json
expect '"checked": *[1-9]' verify tls.toml --sample 2000 --format json
"${as_dba[@]}" joinwatch record tls.toml --output 录制.jwrec --for 10s
expect "$counted" check 录制.jwrec --format json --from "2020-01-01 09:00 Asia/Shanghai"

photograph en_US
photograph zh_CN
say "The archive works in Debian 11."
