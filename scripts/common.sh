# shellcheck shell=bash
# What the scripts share. All of it reports on stderr, so that standard
# output is clprobe's alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

is_installed() {
  dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q 'install ok installed'
}

# Prints those of the named packages that apt's lists hold.
offered() {
  apt-cache madison "$@" 2>/dev/null | awk '!seen[$1]++ { print $1 }'
}

# Installs those of the named Debian packages that are missing, and says which. What this system
# does not offer is named and left out, since the user may have it from elsewhere.
install_missing() {
  local package missing=() available=() as_root=()
  command -v dpkg-query >/dev/null || return 0
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  # Lists that offer dpkg and none of these are complete, and root would be of no use.
  if [[ $(offered dpkg "${missing[@]}") != dpkg ]]; then
    echo "Installing: ${missing[*]}" >&2
    if ((EUID != 0)); then
      if ! command -v sudo >/dev/null; then
        echo "That needs root, and there is no sudo. As root: apt-get install ${missing[*]}" >&2
        exit 2
      fi
      as_root=(sudo)
    fi
    # One unreachable source fails the update, and need not fail the installation.
    "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
    mapfile -t available < <(offered "${missing[@]}")
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${available[@]}" >&2 </dev/null || exit 2
  fi
  for package in "${missing[@]}"; do
    [[ " ${available[*]} " == *" $package "* ]] || echo "apt offers no $package on this system." >&2
  done
}

# shellcheck disable=SC2034
{
  library_packages=(opencl-c-headers libcli11-dev nlohmann-json3-dev libspdlog-dev libfmt-dev
    libtomlplusplus-dev libutf8proc-dev zlib1g-dev libminizip-dev libxxhash-dev)
  lint_packages=(git clang-format clang-tidy shellcheck mypy flake8 libdrm-dev)
  windows_packages=(g++-mingw-w64-x86-64-posix gcc-mingw-w64-x86-64-posix libz-mingw-w64-dev dpkg-dev)
}

# Where apt cannot provide them, this names the missing programs, and CMake the missing libraries.
install_build_packages() {
  local program absent=() packages=(g++ make cmake "${library_packages[@]}")
  # A vendor's own loader serves as well, and the distribution's would replace it.
  PATH=$PATH:/sbin ldconfig -p | grep 'libOpenCL\.so\.1 ' >/dev/null || packages+=(ocl-icd-libopencl1)
  install_missing "${packages[@]}" "$@"
  for program in "${CXX:-c++}" make cmake; do
    command -v "${program%% *}" >/dev/null || absent+=("$program")
  done
  ((${#absent[@]} > 0)) || return 0
  echo "clprobe cannot be built without: ${absent[*]}. Debian: g++ make cmake; Fedora: gcc-c++ make cmake" >&2
  exit 2
}

install_test_packages() {
  install_build_packages libgtest-dev libgmock-dev python3-pytest python3-pytest-xdist \
    python3-jsonschema clinfo ocl-icd-opencl-dev pocl-opencl-icd mesa-opencl-icd oclgrind "$@"
}

debian_release() {
  sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# The Debian mirror that this machine's apt takes its own release from.
debian_mirror() {
  local format="\$(REPO_URI)" filter=('Label: Debian' 'Identifier: Packages')
  [[ -n $(apt-get indextargets "${filter[@]}") ]] || apt-get update -qq >&2 </dev/null || true
  apt-get indextargets --format "$format" "${filter[@]}" | sed -n 1p | grep . ||
    { echo "apt knows of no Debian mirror. As root: apt-get update" >&2 && return 2; }
}

# unpack_debian FOLDER SUITE ARCHITECTURE download|install PACKAGE...
# Unpacks packages into FOLDER, unless it is there, and leaves the system and its apt alone.
# `download` takes only those named, and `install` all that they need too.
unpack_debian() (
  local folder state mirror package
  folder=$(realpath -m "$1")
  [[ ! -d $folder ]] || return 0
  echo "Unpacking from Debian $2: ${*:5}" >&2
  mirror=$(debian_mirror)
  state=$folder.part
  rm -rf "$state"
  mkdir -p "$state"/{lists/partial,archives/partial,root/usr/{bin,lib}}
  cd "$state/archives" || return
  touch ../status
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $2 main" >../sources.list
  local apt=(apt-get -qq -y -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1
    -o "APT::Architecture=$3" -o "APT::Architectures::=$3" -o APT::Install-Recommends=0
    -o "Dir::Cache=$state" -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status"
    -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=- -o Acquire::Languages=none)
  "${apt[@]}" update >&2
  "${apt[@]}" -o APT::Get::Download-Only=1 "${@:4}" >&2
  ln -s usr/bin usr/lib ../root
  for package in *.deb; do dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C ../root; done
  mv ../root "$folder"
  rm -rf "$state"
)

# A compiler takes up to 1.5 GiB here.
build_jobs() {
  awk -v cores="$(nproc)" '/^MemAvailable:/ {
    room = int($2 / 1500000); print (room < 1 ? 1 : room < cores ? room : cores) }' /proc/meminfo
}

# configure_for_tools FOLDER [CMAKE OPTION...]: compile commands without a precompiled header, which
# hides a missing include and which only the compiler that made it can read.
configure_for_tools() {
  cmake -S "$root" -B "$1" -DCLPROBE_TESTS=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON "${@:2}" >/dev/null
}

# build TARGET [CMAKE OPTION...]. The log is shown only if the build fails.
build() {
  local log=$root/build/build.log
  mkdir -p "$root/build"
  if (($# > 1)) || [[ ! -e $root/build/Makefile && ! -e $root/build/build.ninja ]]; then
    cmake -S "$root" -B "$root/build" "${@:2}" >"$log" </dev/null || exit 2
  fi
  [[ -x $root/build/clprobe ]] || echo "Building clprobe; the first time takes a few minutes." >&2
  if ! cmake --build "$root/build" --target "$1" --parallel "$(build_jobs)" >"$log" 2>&1 </dev/null; then
    tail -n 80 "$log" >&2
    echo "The build failed; its log is $log" >&2
    exit 70
  fi
}

# link_headers FOLDER: the libraries' headers for a cross build, set apart from those of our libc.
link_headers() {
  mkdir -p "$1"
  ln -sf /usr/include/{CL,CLI,fmt,nlohmann,spdlog,toml++,utf8proc.h,minizip,zlib.h,zconf.h,xxhash.h} "$1"
}

# make_packages FOLDER [CPACK OPTION...]: packs a build, with the licences of the libraries that are
# inside the executable.
make_packages() {
  local package
  for package in "${library_packages[@]}"; do
    install -D -m 644 "/usr/share/doc/$package/copyright" "$1/licenses/${package%-dev}.txt"
  done
  (cd "$1" && cpack "${@:2}")
}
