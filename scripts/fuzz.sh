#!/usr/bin/env bash
# Installs what is missing, builds into build-fuzz/ and runs libFuzzer on each named target, or on all of them.
# Usage: scripts/fuzz.sh [--seconds N] [TARGET...]    A target is a folder of testdata/fuzz/. N is 600 by default.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

seconds=600
if [[ ${1:-} == --seconds ]]; then
    seconds=${2:-}
    [[ $seconds =~ ^[1-9][0-9]*$ ]] || { echo "--seconds takes a whole number above 0." >&2 && exit 2; }
    shift 2
fi
targets=("$@")
(($#)) || mapfile -t targets < <(ls testdata/fuzz)
for target in "${targets[@]}"; do
    [[ -d testdata/fuzz/$target ]] || { echo "No target is named $target; see testdata/fuzz/." >&2 && exit 2; }
done

build_with_clang fuzz

# The corpus grows from run to run. The inputs in testdata/ are only read.
# The entropic schedule is off: on a target as large as glTF, its bookkeeping takes most of the time.
fuzz_one() {
    local work=build-fuzz/runs/$2
    mkdir -p "$work/corpus"
    if build-fuzz/bin/fuzz --target="$2" -max_total_time="$1" -timeout=20 -rss_limit_mb=4096 -print_final_stats=1 \
        -entropic=0 -artifact_prefix="$work/" "$work/corpus" "testdata/fuzz/$2" >"$work/log" 2>&1; then
        echo "$2: nothing found. $(grep '^Done' "$work/log")"
    else
        tail -n 40 "$work/log"
        echo "$2: FAILED. Fix it, then keep the input from $work/ in testdata/fuzz/$2/."
        return 1
    fi
}
export -f fuzz_one
heading "Fuzzing each for $seconds s: ${targets[*]}"
printf '%s\n' "${targets[@]}" | xargs -n 1 -P "$cores" bash -c 'fuzz_one "$@"' _ "$seconds" || exit 1
