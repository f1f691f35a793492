#!/usr/bin/env bash
# Installs what is missing, builds for Windows x64 into build-windows/, and packs a .zip into build-windows/packages/.
# With `runtime`, it builds only nav::runtime, into build-windows-runtime/.
# Usage: scripts/build-windows.sh [runtime] [CMAKE_OPTION...]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
source scripts/ports/debian.sh
source scripts/ports/windows.sh

if [[ ${1:-} == runtime ]]; then
    windows_runtime_libraries
    configure build-windows-runtime "${windows_options[@]}" -DNAV_BUILD_{AGENTS,BAKE,TOOLS}=OFF "${@:2}"
    build build-windows-runtime
else
    install_build_packages
    windows_libraries
    configure build-windows "${windows_options[@]}" -DNAV_NOTICES="$windows_root/notices" -DNAV_BUILD_TESTS=OFF "$@"
    build build-windows
    cpack --config build-windows/CPackConfig.cmake
fi
