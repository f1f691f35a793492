# shellcheck shell=bash
# Fetches Godot 4 into .cache/godot/. Debian 12 has only Godot 3, so it comes from the unstable suite, with the
# libraries that it needs. Nothing is installed, and the system's apt never sees that suite. Source debian.sh first.

# fetch_godot: sets GODOT to a program that runs Godot 4, unless it is already set.
fetch_godot() {
    local ports=$PWD/.cache/godot architecture mirror package
    [[ -z ${GODOT:-} ]] || return 0
    GODOT=$ports/godot
    [[ ! -x $GODOT ]] || return 0

    heading "Fetching Godot"
    architecture=$(dpkg --print-architecture)
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' 'Component: main' |
        awk -v release="$(debian_release)" '$2 == release && !seen++ { print $1 }')
    [[ -n $mirror ]] || { echo "apt has no source for $(debian_release). Set GODOT to a Godot 4." >&2 && return 2; }

    # private_apt keeps the sources of a state that was made today.
    local state=$ports/apt-$architecture
    rm -rf "$ports"
    mkdir -p "$state"/{lists,archives}/partial "$ports/root"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >"$state/sources.list"
    : >"$state/status"
    private_apt "$architecture" update
    private_apt "$architecture" install --yes --download-only --no-install-recommends godot >/dev/null
    for package in "$state"/archives/*.deb; do dpkg-deb --extract "$package" "$ports/root"; done
    rm -r "$state"

    # It needs a newer C library than the system's, and so that library's own loader.
    cat >"$GODOT.new" <<'SCRIPT'
#!/bin/sh
root=$(dirname "$(realpath "$0")")/root
set -- "$root/usr/bin/godot" "$@"
for loader in "$root"/usr/lib/*/ld-linux*.so.*; do
    exec "$loader" --library-path "${loader%/*}:${loader%/*}/pulseaudio" "$@"
done
SCRIPT
    chmod +x "$GODOT.new"
    "$GODOT.new" --headless --version
    mv "$GODOT.new" "$GODOT"
}
