# Sourced by the other scripts: finds what this machine lacks, and installs it on Debian and Ubuntu.
# shellcheck shell=bash

# What is missing in words, and the Debian packages that bring it.
declare -a missing=() packages=()

lack() {
  missing+=("$1")
  packages+=("${@:2}")
}

has_program() { command -v "$1" >/dev/null; }

has_library() { PATH="$PATH:/sbin:/usr/sbin" ldconfig -p 2>/dev/null | grep -F "$1" >/dev/null; }

is_linux() { [ "$(uname -s)" = Linux ]; }

need_rust() {
  has_program cargo || { echo "Motes needs Rust 1.95 or newer: see https://rustup.rs" >&2; exit 3; }
  ! is_linux || has_program cc || lack "a linker (cc)" gcc libc6-dev
}

need_driver() {
  is_linux || return 0
  has_library libvulkan.so.1 || lack "the Vulkan loader" libvulkan1
  [ -z "${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}" ] || return 0
  local manifest
  for manifest in {/usr/share,/usr/local/share,/etc,/run/opengl-driver/share}/vulkan/icd.d/*.json; do
    [ ! -e "$manifest" ] || return 0
  done
  lack "a Vulkan driver (Mesa's lavapipe needs no GPU)" mesa-vulkan-drivers
}

need_x11() {
  is_linux || return 0
  has_library libxkbcommon-x11.so.0 || lack libxkbcommon-x11 libxkbcommon-x11-0
  has_library libX11-xcb.so.1 || lack libX11-xcb libx11-xcb1
  has_library libXcursor.so.1 || lack libXcursor libxcursor1
  has_library libXi.so.6 || lack libXi libxi6
}

need_wayland() {
  has_library libxkbcommon.so.0 || lack libxkbcommon libxkbcommon0
  has_library libwayland-client.so.0 || lack libwayland-client libwayland-client0
}

need_xvfb() {
  is_linux || return 0
  has_program Xvfb || lack Xvfb xvfb
  has_program xdotool || lack xdotool xdotool
}

need_ffmpeg() {
  has_program ffmpeg && has_program ffprobe || lack ffmpeg ffmpeg
}

# Sets CHROMIUM, unless it names a browser already.
need_chromium() {
  local name
  for name in chromium chromium-browser google-chrome; do
    [ -n "${CHROMIUM:-}" ] || ! has_program "$name" || CHROMIUM=$name
  done
  [ -n "${CHROMIUM:-}" ] || { CHROMIUM=chromium; lack Chromium chromium; }
}

install_missing() {
  [ "${#missing[@]}" -gt 0 ] || return 0
  echo "This machine lacks:" >&2
  printf '  %s\n' "${missing[@]}" >&2
  if ! has_program apt-get; then
    echo "Install them with your package manager, then run this again." >&2
    exit 3
  fi
  local -a as_root=(env DEBIAN_FRONTEND=noninteractive)
  if [ "$(id -u)" != 0 ]; then
    has_program sudo || { echo "As root, run: apt-get install ${packages[*]}" >&2; exit 3; }
    as_root=(sudo "${as_root[@]}")
  fi
  echo "Installing ${packages[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${packages[@]}" >&2
}
