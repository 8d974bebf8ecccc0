# shellcheck shell=bash
# How to compile for another system. `release/build` and `.ci/cross` source this.

fail() {
    echo "error: $1" >&2
    exit 1
}

need() {
    command -v "$1" >/dev/null || fail "$1 is missing; $2"
}

# cargo_for TARGET SUBCOMMAND [ARGS...]
cargo_for() (
    target=$1 subcommand=$2
    shift 2
    # A toolchain without the target's standard library can still build it from its source.
    if [ ! -d "$(rustc --print target-libdir --target "$target")" ]; then
        [ -d "$(rustc --print sysroot)/lib/rustlib/src" ] || fail "run: rustup target add $target"
        export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind
    fi
    driver=cargo
    case $target in
    *-linux-musl)
        # Zig brings musl, a linker and a C compiler for every architecture.
        need cargo-zigbuild "run: pip install cargo-zigbuild ziglang"
        driver=cargo-zigbuild
        ;;
    *-windows-gnu) need x86_64-w64-mingw32-gcc "install MinGW-w64 (in Debian: gcc-mingw-w64-x86-64)" ;;
    esac
    "$driver" "$subcommand" --locked --target "$target" "$@"
)

# shellcheck disable=SC2034
target_dir=${CARGO_TARGET_DIR:-$PWD/target}
