#!/usr/bin/env bash
# Installs what is missing, builds the programs, and drives their HTML pages in headless Chromium.
# Usage: scripts/test-pages.sh [--slow] [--firefox] [TEST_FILE...]
#   --slow     Adds the tests that CI has no time for, and leaves the real levels' first views in build/first-views/.
#   --firefox  Uses Firefox instead.
# CHROMIUM and FIREFOX name other builds of those browsers.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

export NAV_BROWSER=chromium
while [[ ${1:-} == --* ]]; do
    case $1 in
        --slow) export NAV_SLOW_TESTS=1 ;;
        --firefox) NAV_BROWSER=firefox ;;
        *) echo "Unknown option $1. There are --slow and --firefox." >&2 && exit 2 ;;
    esac
    shift
done

install_build_packages
runner=(node --test)
if [[ $NAV_BROWSER == firefox ]]; then
    install_packages firefox
    # Even a headless Firefox has WebGL only if it has a display. Several at once would starve each other.
    runner=(xvfb-run --auto-servernum node --test --test-concurrency=1)
else
    command -v "${CHROMIUM:-chromium}" >/dev/null || install_packages browser
fi
install_node_packages
configure build
build build nav_programs
(($#)) || set -- tests/pages/*.test.js
"${runner[@]}" "$@"
