#!/bin/sh
# Starts JoinWatch from wherever its archive was unpacked. This file may be linked to, but not moved.
self=$(readlink -f -- "$0")
top=${self%/*/*}

export FONTCONFIG_FILE="$top/etc/fonts/fonts.conf"
export MARIADB_PLUGIN_DIR="$top/lib/mariadb/plugin"
export XLOCALEDIR="$top/share/X11/locale"
# These name parts of another Qt.
unset QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH

# The machine's own time zones are kept up to date, where it has any.
if [ ! -d /usr/share/zoneinfo ]; then
    export TZDIR="${TZDIR:-$top/share/zoneinfo}"
fi

# Qt finds the machine's trusted roots by itself, but Connector/C has to be told: Debian's, Red Hat's or SUSE's.
for roots in /etc/ssl/certs/ca-certificates.crt /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem /etc/ssl/ca-bundle.pem; do
    if [ -r "$roots" ]; then
        export SSL_CERT_FILE="${SSL_CERT_FILE:-$roots}"
    fi
done

exec "$top/libexec/joinwatch" "$@"
