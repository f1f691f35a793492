# shellcheck shell=bash
# Fetches Debian's sources, and its packages for other processors, into .cache/ports/. The system's own lists of packages
# and what it has installed are left alone. Source common.sh first.

ports=$PWD/.cache/ports

# private_apt ARCHITECTURE ARGUMENT...: runs apt-get on the system's Debian mirror, as if nothing were installed.
private_apt() {
    local state=$ports/apt-$1 architecture=$1
    local options=(-qq -o APT::Architecture="$architecture" -o APT::Architectures="$architecture"
        -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State="$state"
        -o Dir::State::Status="$state/status" -o Dir::Cache="$state" -o APT::Sandbox::User="$(id -un)")
    # The lists are made anew once a day, since the mirror drops a package's old version when it gets a new one.
    if [[ -z $(find "$state/status" -mtime 0 2>/dev/null) ]]; then
        mkdir -p "$state"/{lists,archives}/partial
        # shellcheck disable=SC2016
        apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' 'Component: main' |
            awk -v release="$(debian_release)" -v key="[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
                '$2 == release { print "deb", key, $0, "main"; print "deb-src", key, $0, "main"; exit }' \
                >"$state/sources.list"
        [[ -s $state/sources.list ]] || { echo "apt has no source for $(debian_release)." >&2 && return 2; }
        apt-get "${options[@]}" update
        : >"$state/status"
    fi
    apt-get "${options[@]}" "${@:2}"
}

debian_release() {
    sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# fetch_source PACKAGE: unpacks a source package, with Debian's patches, into $ports/source/PACKAGE.
fetch_source() {
    [[ ! -d $ports/source/$1 ]] || return 0
    local download=$ports/download/$1
    rm -rf "$download"
    mkdir -p "$download" "$ports/source"
    (cd "$download" && private_apt amd64 source --only-source --download-only "$1" >/dev/null)
    dpkg-source --no-check --extract "$download"/*.dsc "$download/unpacked" >/dev/null
    mv "$download/unpacked" "$ports/source/$1"
    rm -r "$download"
}
