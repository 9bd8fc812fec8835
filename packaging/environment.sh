# shellcheck shell=bash
# Creates conda-forge environments from the lists in this folder. Sourced by `run` and the scripts here.

cache=${OUTSPAN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/outspan}
# Whoever moves the cache lacks room at home, where the installer would keep what it downloads and unpacks.
[[ -z ${OUTSPAN_CACHE:-} ]] || downloads=${CONDA_PKGS_DIRS:-$(realpath -m "$cache")/packages}

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

fetch_micromamba() {
  local url=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64
  local sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "Outspan builds on x86-64 Linux only."
  mkdir -p "$cache"
  echo "Fetching micromamba..." >&2
  curl -fsSL --retry 3 -o "$1.part" "$url" || wget -q -O "$1.part" "$url" ||
    fail "micromamba could not be downloaded; connect to the network, or put micromamba, mamba or conda on PATH."
  if ! sha256sum --check --status <<<"$sha256  $1.part"; then
    rm -f "$1.part"
    fail "the downloaded micromamba has the wrong checksum; try again, or put micromamba, mamba or conda on PATH."
  fi
  chmod +x "$1.part"
  mv "$1.part" "$1"
}

find_installer() {
  local name
  for name in micromamba mamba conda; do
    type -P "$name" && return
  done
  [[ -x $cache/micromamba ]] || fetch_micromamba "$cache/micromamba"
  echo "$cache/micromamba"
}

# create_environment INSTALLER PREFIX ARGUMENT...
create_environment() {
  # The override lets the CUDA packages solve on a login node that has no GPU.
  env CONDA_OVERRIDE_CUDA=12.0 ${downloads:+"CONDA_PKGS_DIRS=$downloads"} \
    "$1" create --yes --prefix "$2" --override-channels "${@:3}" >&2 </dev/null
}

# ensure_environment NAME LIST... sets $prefix. The folder is named after the lists' contents, so a changed pin
# makes a new environment and checkouts with equal pins share one. $announcement is said before any download.
ensure_environment() {
  local name=$1 packages installer
  shift
  mapfile -t packages < <(grep -hv '^#' "$@")
  prefix=$cache/$name-$(sha256sum <<<"${packages[*]}" | cut -c1-8)
  [[ -e $prefix/.complete ]] && return
  [[ -z ${announcement:-} ]] || echo "$announcement" >&2
  installer=$(find_installer) || exit 1
  mkdir -p "$cache"
  (
    flock 9
    [[ -e $prefix/.complete ]] && exit
    echo "Creating the $name environment in $prefix (OUTSPAN_CACHE moves it)..." >&2
    rm -rf "$prefix"
    create_environment "$installer" "$prefix" --channel conda-forge "${packages[@]}" && touch "$prefix/.complete"
  ) 9>"$cache/environment.lock" ||
    fail "the environment could not be created; check the network and the free space in $cache, then run again."
}

# exact_package PREFIX PATTERN prints name=version=build of a package that is installed there.
exact_package() {
  find "$1/conda-meta" -name "$2.json" -printf '%f\n' | sed -E 's/-([^-]+)-([^-]+)\.json$/=\1=\2/'
}
