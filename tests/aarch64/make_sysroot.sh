#!/usr/bin/env bash
# usage: make_sysroot.sh FOLDER
# Unpacks Debian's arm64 libraries into FOLDER, which needs no root and leaves the system as it is.
set -euo pipefail

sysroot=$1
packages=(
  libstdc++-12-dev ocl-icd-opencl-dev spirv-headers spirv-tools clinfo
  libcereal-dev libcli11-dev libfmt-dev libgmock-dev libpng-dev libxxhash-dev nlohmann-json3-dev
  libegl-dev libgl-dev libopengl-dev
)
[[ $(cat "$sysroot/packages" 2>/dev/null) != "${packages[*]}" ]] || exit 0

echo "Unpacking Debian's arm64 packages into $sysroot" >&2
state=$sysroot/apt
rm -rf "$sysroot"
mkdir -p "$state/lists/partial" "$state/archives/partial"
touch "$state/status"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "APT::Sandbox::User=$(id -un)"
  -o "Dir::State::Lists=$state/lists" -o "Dir::State::Status=$state/status" -o "Dir::Cache=$state"
  -o Debug::NoLocking=true)
"${apt[@]}" update || echo "Going on with the package lists that arrived" >&2
"${apt[@]}" install -y --download-only --no-install-recommends "${packages[@]}"
for package in "$state"/archives/*.deb; do
  dpkg-deb --extract "$package" "$sysroot"
done
rm -rf "$state"

# An absolute link would lead out of the folder.
find "$sysroot" -type l -lname '/*' -print0 | while IFS= read -rd '' link; do
  ln -sfnr "$sysroot$(readlink "$link")" "$link"
done
echo "${packages[*]}" >"$sysroot/packages"
