# shellcheck shell=bash
# What the scripts of deploy/ and tests/run share. Sourced from the repository's root, by a shell with
# errexit. That misses an error before '&&', inside '<(...)', and in a '$(...)' that is not assigned.

# shellcheck disable=SC2034 # the scripts that source this use it
BUILD_PACKAGES=(gcc libc6-dev cmake ninja-build pkg-config libmicrohttpd-dev libjansson-dev
    libsleef-dev libxxhash-dev uthash-dev zlib1g-dev libzstd-dev libpng-dev libgrpc-dev
    libprotobuf-c-dev protobuf-c-compiler protobuf-compiler libopenblas0)

say() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS" >&2; }
die() { printf '%s\n' "$*" >&2; exit 1; }

# Installs those of the Debian or Ubuntu packages that are missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        say "This is not Debian or Ubuntu; going on as if the likes of these were installed: $*"
        return
    fi
    local missing=() as_root=() package
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "Run this as root, or install: ${missing[*]}"
        as_root=(sudo)
    fi
    say "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Makes build/venv, with pip.
install_python() {
    install_packages python3 python3-venv ca-certificates
    [[ -x build/venv/bin/pip ]] || /usr/bin/python3 -m venv build/venv
}

# WSL2 keeps nvidia-smi in a folder that sudo takes off the PATH.
ask_driver() { PATH=$PATH:/usr/lib/wsl/lib nvidia-smi "$@" 2>/dev/null; }
has_gpu() { [[ $(ask_driver -L) == GPU* ]]; }

# Prints the newest major version of CUDA that the driver and every GPU support, and then the oldest
# version that knows every GPU. src/backend/cuda/catalogue.c has the same limits. A driver too old to
# tell compute capabilities gives no rows, and is one for CUDA 11.
fitting_cuda() {
    has_gpu || { echo 13 11080 && return; }
    { ask_driver --query-gpu=driver_version,compute_cap --format=csv,noheader || true; } | awk -F', ' '
        BEGIN { major = 13; oldest = 11080 }
        $1 + 0 < 525 || $2 + 0 < 5 { major = 11 }
        major > 12 && ($1 + 0 < 580 || $2 + 0 < 7.5) { major = 12 }
        $2 + 0 >= 10 { oldest = 12080 }
        END { print NR ? major : 11, oldest }'
}

# find_toolkit MAJOR OLDEST prints the folder of the newest installed toolkit within those, if any.
find_toolkit() {
    local root version best='' newest=$((${2:-11080} - 1))
    for root in "${CUDA_PATH:-}" "${CUDA_HOME:-}" "${ARRAYD_SYSROOT:-}"/{usr/local/cuda{,-*},opt/cuda,usr} \
        "$PWD"/build/toolkit-*; do
        [[ -n $root && -f $root/include/nvrtc.h && -f $root/include/curand.h &&
            -f $root/include/cuda_runtime_api.h ]] || continue
        version=$(awk '$2 == "CUDART_VERSION" { print $3 }' "$root/include/cuda_runtime_api.h")
        if ((version / 1000 <= $1 && version > newest)); then best=$root newest=$version; fi
    done
    echo "$best"
}

# Prints NVIDIA's wheels for a major version of CUDA, NVRTC's first.
wheels_of() {
    case $1 in
    13) echo nvidia-cuda-{nvrtc==13.0.88,runtime==13.0.96,crt==13.0.88,cccl==13.0.85} \
        nvidia-{curand==10.4.0.35,cublas==13.1.0.3,cusolver==12.0.4.66,cufft==12.0.0.61} \
        nvidia-{cusparse==12.6.3.3,nvjitlink==13.0.88} ;;
    12) echo nvidia-cuda-{{nvrtc,nvcc}-cu12==12.9.86,runtime-cu12==12.9.79,cccl-cu12==12.9.27} \
        nvidia-{curand-cu12==10.3.10.19,cublas-cu12==12.9.1.4,cusolver-cu12==11.7.5.82} \
        nvidia-{cufft-cu12==11.4.1.4,cusparse-cu12==12.5.10.65,nvjitlink-cu12==12.9.86} ;;
    11) echo nvidia-cuda-{nvrtc,runtime,nvcc}-cu11==11.8.89 \
        nvidia-{curand-cu11==10.3.0.86,cublas-cu11==11.11.3.6,cusolver-cu11==11.4.1.48} \
        nvidia-cufft-cu11==10.9.0.58 ;;
    *) die "There are no wheels for CUDA $1 here; 11, 12 and 13 have some" ;;
    esac
}

# gather_wheels FOLDER WHEEL... puts their headers and libraries in FOLDER's include/ and lib/, and
# their licence beside them.
gather_wheels() {
    local wheels=$1.part part licence
    install_python
    rm -rf "$wheels"
    mkdir -p "$wheels/gathered"
    build/venv/bin/pip install -q --no-deps --no-compile --target "$wheels/site" "${@:2}" >&2
    for part in "$wheels"/site/nvidia/*/{include,lib}; do
        [[ ! -d $part ]] || cp -rlf "$part" "$wheels/gathered/"
    done
    licence=$(find "$wheels/site" -iname license.txt -print -quit)
    cp "$licence" "$wheels/gathered/License.txt"
    rm -rf "$1"
    mv "$wheels/gathered" "$1"
    rm -rf "$wheels"
}

# Prints the folder of a major version's toolkit under build/, fetching it if need be.
fetch_toolkit() {
    local root=$PWD/build/toolkit-$1 wheels
    wheels=$(wheels_of "$1")
    if [[ ! -d $root ]]; then
        say "Fetching CUDA $1 into $root"
        # shellcheck disable=SC2086 # a word for each wheel
        gather_wheels "$root" $wheels
    fi
    echo "$root"
}

# Prints the folder of a toolkit that suits this machine, fetching one if need be.
obtain_toolkit() {
    local fitting major oldest root
    fitting=$(fitting_cuda)
    read -r major oldest <<<"$fitting"
    root=$(find_toolkit "$major" "$oldest")
    if [[ -n $root ]]; then echo "$root"; else fetch_toolkit "$major"; fi
}

# The tests of the search want each major version's NVRTC alone, in build/nvrtc-MAJOR.
obtain_compilers() {
    local major wheels
    for major in 11 12 13; do
        wheels=$(wheels_of $major)
        [[ -d build/nvrtc-$major ]] || gather_wheels "$PWD/build/nvrtc-$major" "${wheels%% *}"
    done
}

# build_in FOLDER [CMAKE OPTION...]
build_in() {
    say "Building in $1"
    cmake -S . -B "$@" -G Ninja --log-level=WARNING >/dev/null
    cmake --build "$1" -- --quiet
}
