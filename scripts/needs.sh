# Finds what ./dev lacks. On Debian and Ubuntu it installs it, and elsewhere it names it.

has() { command -v "$1" >/dev/null; }
has_file() { compgen -G "$1" >/dev/null; }

# Each of these prints the Debian packages that are missing for its purpose.

missing_for_build() {
  { has cc && has make; } || echo build-essential
  has pkg-config || echo pkg-config
  pkg-config --atleast-version=2.42 webkit2gtk-4.1 2>/dev/null || echo libwebkit2gtk-4.1-dev
  has bwrap || echo bubblewrap
  has xdg-dbus-proxy || echo xdg-dbus-proxy
  has xdg-open || echo xdg-utils
}

missing_for_desktop() {
  has Xvfb || echo xvfb
  has xdotool || echo xdotool
  has openbox || echo openbox
  has dbus-daemon || echo dbus
  has setpriv || echo util-linux
  has_file '/usr/lib*/at-spi2-registryd' || has_file '/usr/lib/*/at-spi2-registryd' || echo at-spi2-core
  has_file '/usr/lib*/dri/swrast_dri.so' || has_file '/usr/lib/*/dri/swrast_dri.so' || echo libgl1-mesa-dri
  [[ $(fc-list 'Noto Sans' 2>/dev/null) ]] || echo fonts-noto-core
}

missing_for_checks() {
  has weston || echo weston
  has gnome-keyring-daemon || echo gnome-keyring
  has script || echo bsdutils
  has openssl || echo openssl
  has strace || echo strace
  python3 -m pip --version >/dev/null 2>&1 || echo python3-pip
}

missing_for_packages() {
  has objdump || echo binutils
  [[ ! -f /etc/debian_version ]] || has dpkg-shlibdeps || echo dpkg-dev
}

missing_for_package_checks() {
  has desktop-file-validate || echo desktop-file-utils
  has rpm || echo rpm
  has xprop || echo x11-utils
  has weston || echo weston
}

missing_for_peers() {
  has chromium || echo chromium
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_get() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 "$@" >&2
}

install_packages() {
  has apt-get || stop "Install your system's counterparts of these Debian packages, then run this again:" "  $*"
  ((EUID == 0)) || has sudo || stop 'Run this as root, then try again:' "  apt-get update && apt-get install $*"
  echo "Installing $*" >&2
  # One unreachable source fails the update, but seldom the installation.
  apt_get update || true
  apt_get install --yes "$@"
}

need_toolchains() {
  has cargo || stop 'Rust is missing. Install it from https://rustup.rs, then run this again.'
  { has node && has npm; } || stop 'Node.js or npm is missing. Install Node.js 26 or later, then run this again.'
  (($(node -p 'parseInt(process.versions.node)') >= 26)) ||
    stop "Node.js $(node --version) is too old. Install 26 or later, then run this again."
}

need_rust_linters() {
  cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1 && return
  has rustup || stop 'Install rustfmt and clippy, then run this again.'
  step 'rustfmt and clippy' rustup component add rustfmt clippy
}

need_node_modules() {
  # npm writes this file at the end of each installation.
  local installed=node_modules/.package-lock.json
  [[ -f $installed && ! package-lock.json -nt $installed ]] || step 'npm ci' npm ci --include=dev --no-audit --no-fund >&2
}

# need PURPOSE...: each has a missing_for_PURPOSE.
need() {
  local purpose missing=()
  need_toolchains
  if [[ $OSTYPE == linux* ]]; then
    for purpose; do missing+=($("missing_for_$purpose")); done
    ((${#missing[@]} == 0)) || step 'system packages' install_packages "${missing[@]}"
  elif [[ $* == *desktop* ]]; then
    stop 'The end-to-end tests and benchmarks need Linux.'
  elif ! has cc && [[ $OSTYPE == darwin* ]]; then
    stop 'Install the compiler with `xcode-select --install`, then run this again.'
  fi
  [[ $* != *\ checks* ]] || need_rust_linters
  need_node_modules
}
