# Sourced from the project's root, after needs.sh: builds the web page in examples/web.
# shellcheck shell=bash

declare -r wasm=wasm32-unknown-unknown
declare -r web_target="$PWD/examples/web/target"
declare -r web_tool="$web_target/debug/web-tool"

has_wasm() { [ -d "$(rustc --print target-libdir --target "$wasm")" ]; }

# Adds the target to this Rust, or else puts conda-forge's Rust first on the path.
install_wasm() {
  local -r prefix="$web_target/conda-rust" version=1.96.0
  ! has_wasm || return 0
  if [ ! -x "$prefix/bin/cargo" ]; then
    if has_program rustup && rustup target add "$wasm" >&2 && has_wasm; then
      return 0
    fi
    has_program micromamba || { echo "Install Rust's $wasm target, then run this again." >&2; exit 3; }
    echo "Installing Rust $version with $wasm from conda-forge" >&2
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      "rust=$version" "rust-std-$wasm=$version" >&2
  fi
  PATH="$prefix/bin:$PATH"
}

# Usage: web_cargo COMMAND [ARGUMENT]...
web_cargo() {
  cargo "$1" --locked --manifest-path examples/web/Cargo.toml --target-dir "$web_target" "${@:2}"
}

# Usage: add_to_site SITE PACKAGE PAGE_FOLDER
add_to_site() {
  local -r site=$1 package=$2 page=$3
  web_cargo build --package web-tool
  web_cargo build --package "$package" --target "$wasm"
  "$web_tool" bind "$web_target/$wasm/debug/${package//-/_}.wasm" "$site"
  cp "$page"/* "$site"
}
