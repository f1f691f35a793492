#!/usr/bin/env bash
# Installs what is missing, builds into build/ and runs the tests.
# Usage: scripts/test.sh [CMAKE_OPTION...]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_build_packages
configure build "$@"
build build
run_tests build
