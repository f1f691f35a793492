# shellcheck shell=bash
# Sourced by scripts/test-engines.sh, after scripts/common.sh.

# Debian 12 does not package .NET. This takes SDK 8, because SDK 10 needs NuGet to build for .NET Standard 2.1.
install_dotnet() {
    [[ ! -x .cache/dotnet/lib/dotnet/dotnet ]] || return 0
    command -v micromamba >/dev/null || { echo "Install micromamba, to fetch the .NET SDK with." >&2 && return 1; }
    heading "Installing the .NET SDK"
    micromamba create --yes --quiet --prefix "$PWD/.cache/dotnet" --channel conda-forge dotnet-sdk=8
}

# compile_for_mono CSC_OPTION...: compiles sources with no project file, as Unity does, against Mono's class library.
compile_for_mono() {
    dotnet "$DOTNET_ROOT"/sdk/*/Roslyn/bincore/csc.dll -nologo -langversion:9 -unsafe -optimize -warnaserror -nostdlib \
        -reference:/usr/lib/mono/4.5/{mscorlib,System,System.Core}.dll "$@"
}

# enter_csharp_copy PREFIX: sets up .NET for that installation, and moves to a copy of its binding, which is deleted on
# exit. Call it in a subshell.
enter_csharp_copy() {
    install_dotnet
    export DOTNET_ROOT=$PWD/.cache/dotnet/lib/dotnet DOTNET_CLI_HOME=$PWD/.cache/dotnet-home
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true DOTNET_GENERATE_ASPNET_CERTIFICATE=false
    export PATH=$DOTNET_ROOT:$PATH LD_LIBRARY_PATH=$1/lib:$1/lib64${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cp -R "$1/share/libnav/bindings/csharp/." "$scratch"
    cd "$scratch" || exit
}

# run_csharp_example PREFIX BAKED_SAMPLE: builds and runs the example as the manual does. Both paths are absolute.
run_csharp_example() (
    set -euo pipefail
    enter_csharp_copy "$1"
    dotnet run --project Example --disable-build-servers "$2"
)

# test_csharp PREFIX: builds the installed binding outside the checkout. It runs the example and the tests on .NET, and
# on Mono, from which Unity's runtime descends.
test_csharp() (
    set -euo pipefail
    prefix=$(realpath "$1")
    install_packages csharp
    enter_csharp_copy "$prefix"
    sample=$prefix/share/doc/libnav/testdata/sample
    "$prefix/bin/navbake" "$sample/world.toml" -o bakes/sample >/dev/null
    for world in outpost foundry; do
        "$prefix/bin/navbake" "$sample/$world/world.toml" -o "bakes/$world" >/dev/null
    done

    for program in Example Tests; do
        dotnet build "$program" --configuration Release --verbosity quiet --disable-build-servers --output bin/dotnet
    done
    mkdir bin/mono
    compile_for_mono -target:library -out:bin/mono/LibNav.dll '-recurse:LibNav/*.cs'
    for program in Example Tests; do
        compile_for_mono -nullable -reference:bin/mono/LibNav.dll "-out:bin/mono/$program.dll" "$program"/*.cs
    done

    for runtime in dotnet mono; do
        heading "C# on $runtime"
        "$runtime" "bin/$runtime/Example.dll" bakes/sample
        "$runtime" "bin/$runtime/Tests.dll" "$prefix/include/nav/nav.h" bakes Tests/needs.toml
    done
)
