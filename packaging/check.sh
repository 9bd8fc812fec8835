#!/usr/bin/env bash
# Checks that the last commit opens the window and runs quick-study in both ways that it ships: as a fresh clone, and as
# a package whose checkout is gone. Usage: packaging/check.sh [--empty-caches]. Screenshots go to build/check.
set -euo pipefail
root=$(readlink -f "$(dirname "$0")/..")
if [[ $* && $* != --empty-caches ]]; then
  echo "Usage: packaging/check.sh [--empty-caches]" >&2
  exit 2
fi

scratch=$(mktemp -d --tmpdir outspan-check.XXXXXX)
trap 'rm -rf "$scratch"' EXIT
if (($#)); then
  export OUTSPAN_CACHE=$scratch/environments CONDA_PKGS_DIRS=$scratch/downloads CCACHE_DIR=$scratch/ccache
  export HF_HOME=$scratch/models HF_HUB_CACHE=$scratch/models/hub
fi
# shellcheck source=packaging/environment.sh
source "$root/packaging/environment.sh"
clone=$scratch/clone
installed=$scratch/installed
pictures=$root/build/check

announce() {
  echo "check: $* (at $SECONDS s)"
}

# screenshot NAME COMMAND... opens the window as a new user, on an X server if there is Xvfb.
screenshot() {
  local name=$1 screen=(env QT_QPA_PLATFORM=offscreen)
  shift
  [[ $(type -P xvfb-run) ]] && screen=(xvfb-run -a -s '-screen 0 1920x1080x24' env QT_QPA_PLATFORM=xcb)
  XDG_DATA_HOME=$scratch/$name/data XDG_CONFIG_HOME=$scratch/$name/config \
    "${screen[@]}" "$@" --screenshot "$pictures/$name.png"
  [[ -s $pictures/$name.png ]] || fail "the window saved no $name.png."
}

# Takes the commands in $studio and $outspan through a first sitting.
try_programs() {
  local name=$1 workspace=$scratch/$1-study results model
  announce "$name: the first window"
  screenshot "$name-first-window" "${studio[@]}"
  announce "$name: quick-study"
  "${outspan[@]}" run quick-study --workspace "$workspace"
  results=$("${outspan[@]}" results --workspace "$workspace" --json)
  for model in baseline augmented MLM-QAlt ensemble; do
    [[ $results == *"\"$model\""* ]] || fail "$name: quick-study gave no result for $model."
  done
  screenshot "$name-study" "${studio[@]}" "$workspace" --view compare
}

install_package() {
  local package installer
  package=$("$clone/run" package)
  installer=$(find_installer)
  create_environment "$installer" "$installed" --quiet --channel "${package%/*/*}" --channel conda-forge outspan
}

# The build environment may still exist, so a program that depended on it would go on working.
check_installed_files() {
  local file
  for file in applications/outspan.desktop metainfo/outspan.metainfo.xml icons/hicolor/scalable/apps/outspan.svg; do
    [[ -s $installed/share/$file ]] || fail "the package lacks share/$file."
  done
  grep -qF "Exec=\"$installed/bin/outspan-studio\"" "$installed/share/applications/outspan.desktop" ||
    fail "the desktop entry does not start the installed window."
  [[ -x $installed/share/outspan/slurm-job.sh ]] || fail "Slurm could not start the installed slurm-job.sh."
  if grep -rlF -e "$clone" -e "$cache" "$installed"/bin/outspan{,-studio} "$installed/share/outspan"; then
    fail "those files name the checkout or the build environment."
  fi
}

rm -rf "$pictures"
cd "$scratch"
announce "cloning and building"
git clone --quiet "file://$root" "$clone"
"$clone/run" build outspan outspan-studio
studio=("$clone/run" studio)
outspan=("$clone/run" outspan)
try_programs clone

announce "packaging and installing"
install_package
rm -rf "$clone" "$scratch/environments"
check_installed_files
# The environment is not activated, as when the desktop entry starts the window.
studio=("$installed/bin/outspan-studio")
outspan=("$installed/bin/outspan")
try_programs package
announce "passed; the screenshots are in $pictures"
