#!/usr/bin/env bash
# Unpacks Debian's Python for x86-64, and QEMU to run it, into the folder named.
# It needs no root and no binfmt registration, and changes nothing outside that folder.
set -euo pipefail
mkdir -p "$1"
cd "$1"

# Usage: unpack ARCHITECTURE FOLDER PACKAGE...
unpack() {
    local state=$PWD/apt/$1
    local options=(
        -qq -o APT::Architecture="$1" -o APT::Architectures="$1" -o APT::Sandbox::User="$(id -un)"
        -o Dir::State="$state" -o Dir::State::status=/dev/null -o Dir::Cache="$state"
        -o Debug::NoLocking=true
    )
    mkdir -p "$state/lists/partial" "$state/archives/partial"
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install --download-only --no-install-recommends "${@:3}"
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$2"
    done
    rm -r "$state"
}

unpack "$(dpkg --print-architecture)" qemu qemu-user-static
unpack amd64 root python3 libpython3-dev libstdc++6

# This script is that Python's sys.executable, so the programs that it starts are emulated too.
# Nehalem is the oldest processor that NumPy supports. With AVX2, QEMU 7.2 breaks NumPy's argsort.
cat > root/usr/bin/python << END
#!/bin/sh
exec "$PWD/qemu/usr/bin/qemu-x86_64-static" -cpu Nehalem \\
    "$(find "$PWD/root" -type f -name ld-linux-x86-64.so.2)" \\
    --library-path "$PWD/root/lib/x86_64-linux-gnu:$PWD/root/usr/lib/x86_64-linux-gnu" \\
    --argv0 "$PWD/root/usr/bin/python" "$PWD/root/usr/bin/python3" "\$@"
END
chmod +x root/usr/bin/python
