#!/usr/bin/env bash
# Installs what is missing, packs libnav, and runs each binding's example and tests from that package, outside the
# checkout. It then runs the examples with libnav from a git URL. `c` also runs under sanitizers, and under Wine.
# Usage: scripts/test-engines.sh [c] [csharp] [godot]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
source scripts/ports/debian.sh
source scripts/ports/windows.sh
source scripts/engines/c.sh
source scripts/engines/csharp.sh
source scripts/engines/godot.sh

export CCACHE_DEPEND=1
(($#)) || set -- c csharp godot
for engine in "$@"; do
    declare -F "test_$engine" >/dev/null || { echo "No binding is named $engine." >&2 && exit 2; }
done

unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT
scripts/package.sh
tar -xf build/packages/*.tar.gz --strip-components 1 -C "$unpacked"
for engine in "$@"; do
    heading "Binding: $engine"
    "test_$engine" "$unpacked"
done

heading "From a git URL: c"
fetched=$unpacked/work-git
install_from_git "$unpacked" "$fetched"
for engine in "$@"; do
    [[ $engine != c ]] || continue
    heading "From a git URL: $engine"
    "run_${engine}_example" "$fetched/installed" "$fetched/world"
done
heading "Passed in $SECONDS s: $*"
