#!/usr/bin/env bash
# Checks that includes point one way: a folder of libnav/ uses only the public headers, itself and the layers below it.
# Also that what is shipped calls the operating system from one file.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Each library's layers, lowest first.
runtime="core voxel chunk world search diagnose entities"
libraries=("$runtime" "$runtime config steering needs" "$runtime config import raster bake")

declare -A may_include=([include]="nav")
for layers in "${libraries[@]}"; do
    below="nav"
    for layer in $layers; do
        below+=" $layer"
        may_include[$layer]=$below
    done
done

status=0
for folder in libnav/*/; do
    layer=$(basename "$folder")
    if [[ ! -v may_include[$layer] ]]; then
        echo "$folder: not a known layer; give it a place in scripts/check-layers.sh" >&2
        status=1
        continue
    fi
    while IFS=: read -r file line directive; do
        used=${directive#*[\"<]}
        # Angle brackets are for other libraries, unless they name one of our folders.
        [[ $directive == *\"* || -d libnav/$used ]] || continue
        if [[ " ${may_include[$layer]} " != *" $used "* ]]; then
            echo "$file:$line: $layer may not include $used/, only: ${may_include[$layer]}" >&2
            status=1
        fi
    done < <(grep -rnoP --include='*.h' --include='*.cpp' '^\s*#\s*include\s*["<][^/">]+(?=/)' "$folder")
done

for layer in include $runtime; do
    if grep -rnP '#\s*include\s*<(draco/|hwy/|nlohmann/|toml|CLI/|tiny_gltf|meshoptimizer)' "libnav/$layer" >&2; then
        echo "The runtime must build without these." >&2
        status=1
    fi
done

headers='<(sys/.*|unistd|fcntl|dirent|malloc|pthread|sched|signal|spawn|poll|dlfcn|termios|windows)\.h>|<csignal>'
calls='\b(filesystem|fs)::(exists|is_\w+|\w*status|\w*canonical|absolute|relative|equivalent|current_path|copy\w*'
calls+='|remove\w*|rename|create_\w+|read_symlink|file_size|last_write_time|\w*directory_(iterator|path))\b'
calls+='|\b([io]?fstream|fopen|popen|getenv)\b[ (]'
if grep -rnP --include='*.h' --include='*.cpp' --exclude-dir=bench-peers "^(?!\s*//).*($headers|$calls)" libnav tools |
    grep -v '^libnav/core/system.cpp:' >&2; then
    echo "These belong in libnav/core/system.cpp." >&2
    status=1
fi
exit $status
