# shellcheck shell=bash
# Sourced by the other scripts. Moves to the root of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 2
cores=$(getconf _NPROCESSORS_ONLN)

heading() {
    printf '\n== %s\n' "$*"
}

# packages_of SECTION: lists that section of packages.txt.
packages_of() {
    awk -v section="[$1]" '/^\[/ { inside = $1 == section; next } inside && NF && !/^#/ { print $1 }' scripts/packages.txt
}

# install_packages SECTION: installs what is missing from that section of packages.txt.
install_packages() {
    local wanted missing=() as_root=() package
    mapfile -t wanted < <(packages_of "$1")
    if ! command -v apt-get >/dev/null; then
        echo "No apt-get here, so these or their equivalents must already be installed: ${wanted[*]}" >&2
        return
    fi
    for package in "${wanted[@]}"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    heading "Installing ${missing[*]}"
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "No sudo here. As root, run: apt-get update && apt-get install ${missing[*]}" >&2
            exit 2
        fi
        as_root=(sudo)
    fi
    # One unreachable source fails the update, though the packages may well come from another.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs all that a build of everything needs.
install_build_packages() {
    install_packages build
    # Other builds of Node.js bring their own npm, and conflict with Debian's.
    command -v npm >/dev/null || ! command -v apt-get >/dev/null || install_packages node
}

# Installs what the pages' checks need into tests/pages/node_modules/.
install_node_packages() {
    install_build_packages
    [[ tests/pages/node_modules/.package-lock.json -nt tests/pages/package-lock.json ]] ||
        npm ci --prefix tests/pages --ignore-scripts --loglevel error
}

# configure FOLDER [CMAKE_OPTION...]: a folder that is already configured keeps its generator.
configure() {
    local generator=(-G Ninja)
    [[ ! -f $1/CMakeCache.txt ]] || generator=()
    cmake -S . -B "$1" "${generator[@]}" --log-level=WARNING "${@:2}"
}

# build FOLDER [TARGET...]
build() {
    local targets=("${@:2}")
    cmake --build "$1" --parallel "$cores" --target "${targets[@]:-all}"
}

# build_with_clang PRESET: into build-PRESET/.
build_with_clang() {
    install_build_packages
    install_packages sanitizers
    cmake --preset "$1" --log-level=WARNING >/dev/null
    cmake --build --preset "$1" --parallel "$cores"
}

# copy_as_repository FOLDER: commits a copy of the working tree, so that uncommitted changes are tested too.
copy_as_repository() {
    mkdir -p "$1"
    git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -T - -c | tar -x -C "$1"
    git init --quiet --initial-branch main "$1"
    git -C "$1" add --all
    git -C "$1" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit --quiet -m Test
}

# run_tests FOLDER
run_tests() {
    ctest --test-dir "$1" --parallel "$cores" --output-on-failure --no-tests=error --progress --timeout 300
}
