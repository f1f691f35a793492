#!/usr/bin/env bash
# Checks the format, lint and types of the named files, or of the whole checkout. Every finding is an error.
# Usage: scripts/lint.sh [FILE...]
set -euo pipefail
files=()
(($# == 0)) || mapfile -t files < <(realpath -m -- "$@")
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_build_packages
install_packages lint
if (($# == 0)); then
    mapfile -t files < <(git ls-files --cached --others --exclude-standard | grep -vxFf <(git ls-files --deleted))
fi

cpp=() shell=() python=() script=()
for file in "${files[@]}"; do
    case $file in
        *.c | *.cpp | *.h) cpp+=("$file") ;;
        *.sh | *.ci/run) shell+=("$file") ;;
        *.py) python+=("$file") ;;
        *.ts | *.js) script+=("$file") ;;
    esac
done

failed=()
check() {
    heading "$1"
    "${@:2}" || failed+=("$1")
}

# Debian 12 does not package Ruff.
ruff() {
    local program
    program=$(type -P ruff || echo .cache/ruff/bin/ruff)
    if [[ ! -x $program ]]; then
        command -v micromamba >/dev/null || { echo "Install ruff, or micromamba to fetch it with." >&2 && return 1; }
        micromamba create --yes --quiet --prefix "$PWD/.cache/ruff" --channel conda-forge ruff || return
    fi
    "$program" "$@" --config scripts/ruff.toml --no-cache
}

# tidy [FILE...]: most of clang-tidy's time goes on parsing other libraries' headers, so with no files it reads each target's
# sources as one unity translation unit.
tidy() {
    local folder=build-lint/files unity=OFF units=("$@")
    (($#)) || folder=build-lint/unity unity=ON
    configure $folder -DCMAKE_UNITY_BUILD=$unity -DCMAKE_UNITY_BUILD_BATCH_SIZE=24 \
        -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DCMAKE_BUILD_TYPE=Debug >/dev/null || return
    build $folder nav_schemas >/dev/null || return
    (($#)) || mapfile -t units < <(sed -nE 's/^ *"file": "(.*)",?$/\1/p' $folder/compile_commands.json |
        grep -v /tools/pages/)
    printf '%s\0' "${units[@]}" |
        xargs -0 -n 1 -P "$cores" clang-tidy-22 -p $folder --config-file .clang-tidy --quiet \
            --experimental-custom-checks 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

((${#shell[@]} == 0)) || check shellcheck shellcheck --external-sources "${shell[@]}"
if ((${#python[@]})); then
    check "ruff format" ruff format --diff "${python[@]}"
    check "ruff check" ruff check "${python[@]}"
    check mypy mypy --strict --cache-dir .cache/mypy "${python[@]}"
fi
if ((${#script[@]})); then
    install_node_packages
    node_bin=tests/pages/node_modules/.bin
    check eslint $node_bin/eslint --config tests/pages/eslint.config.js --max-warnings 0 "${script[@]}"
    check tsc $node_bin/tsc --project tools/pages
fi
if ((${#cpp[@]})); then
    check layers scripts/check-layers.py
    check clang-format clang-format-16 --dry-run --Werror "${cpp[@]}"
    if (($#)); then check clang-tidy tidy "${cpp[@]}"; else check clang-tidy tidy; fi
fi

if ((${#failed[@]})); then
    printf '\nFailed: %s\n' "${failed[@]}" >&2
    exit 1
fi
