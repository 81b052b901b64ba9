# Sourced from the project's root, after needs.sh: builds the npm package in crates/web, and pages on it.
# shellcheck shell=bash

declare -r wasm=wasm32-unknown-unknown
declare -r web_target="$PWD/crates/web/target"
declare -r tarball="$web_target/motes.tgz"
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
  cargo "$1" --locked --manifest-path crates/web/Cargo.toml --target-dir "$web_target" "${@:2}"
}

need_node() { has_program npm || lack "Node.js 20 or newer, with npm" nodejs npm; }

# Usage: web_npm FOLDER COMMAND [ARGUMENT]...
web_npm() { (cd "$1" && npm "$2" --no-audit --no-fund --loglevel=error "${@:3}"); }

# Usage: bind PACKAGE FOLDER
bind() {
  web_cargo build --package web-tool
  web_cargo build --release --package "$1" --target "$wasm"
  "$web_tool" bind "$web_target/$wasm/release/${1//-/_}.wasm" "$2"
}

build_package() {
  local -r package=crates/web
  rm -rf "$package/dist" "$web_target/bindings"
  bind motes-web "$web_target/bindings"
  web_npm "$package" ci
  web_npm "$package" exec -- tsc
  cp "$web_target"/bindings/*.{js,wasm} LICENSE-* "$package/dist"
  mv "$package/$(web_npm "$package" pack)" "$tarball"
}

# Installs the tarball in a Vite project, checks that project's types, and builds it. Usage: build_page PROJECT SITE
build_page() {
  rm -rf "$1/node_modules/motes"
  web_npm "$1" install --no-save --no-package-lock "$tarball"
  web_npm "$1" exec -- tsc
  web_npm "$1" exec -- vite build --logLevel error --emptyOutDir --outDir "$2"
}
