#!/usr/bin/env bash
# Installs what is missing, builds the programs, and drives their HTML pages in headless Chromium.
# Usage: scripts/test-pages.sh [TEST_FILE...]. CHROMIUM names another browser.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_build_packages
command -v "${CHROMIUM:-chromium}" >/dev/null || install_packages browser
install_node_packages
configure build
build build nav_programs
(($#)) || set -- tests/pages/*.test.js
node --test "$@"
