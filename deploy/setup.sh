# shellcheck shell=bash
# What deploy/quickstart and tests/run share. Sourced from the repository's root.

# shellcheck disable=SC2034 # the scripts that source this use it
BUILD_PACKAGES=(gcc libc6-dev cmake ninja-build pkg-config libmicrohttpd-dev libjansson-dev
    libsleef-dev libxxhash-dev uthash-dev zlib1g-dev libgrpc-dev libprotobuf-c-dev
    protobuf-c-compiler protobuf-compiler libopenblas0)

say() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS" >&2; }
die() { printf '%s\n' "$*" >&2 && exit 1; }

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

has_gpu() { nvidia-smi -L 2>/dev/null | grep -q '^GPU'; }

# CUDA 13 needs driver 580 and compute capability 7.5.
fitting_cuda() {
    has_gpu || { echo 13 && return; }
    nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null |
        awk -F', ' '$1 + 0 < 580 || $2 + 0 < 7.5 { old = 1 } END { print old || !NR ? 12 : 13 }'
}

# Prints the folder of an installed toolkit whose major version is at most $1, if there is one.
find_toolkit() {
    local root version
    for root in "${CUDA_PATH:-}" "${CUDA_HOME:-}" /usr/local/cuda /usr/local/cuda-* /opt/cuda \
        /usr "$PWD"/build/toolkit-*; do
        [[ -n $root && -f $root/include/nvrtc.h && -f $root/include/curand.h ]] || continue
        version=$(awk '$2 == "CUDART_VERSION" { print $3 }' "$root/include/cuda_runtime_api.h")
        ((version / 1000 <= $1)) && echo "$root" && return
    done
    return 0
}

# Gathers the headers, the static runtime and the libraries from NVIDIA's wheels, and prints where.
fetch_toolkit() {
    local root=$PWD/build/toolkit-$1 wheels=$PWD/build/wheels part
    local names=(nvidia-cuda-{runtime==13.0.96,crt==13.0.88,nvrtc==13.0.88} nvidia-curand==10.4.0.35
        nvidia-{cuda-cccl==13.0.85,cublas==13.1.0.3,cusolver==12.0.4.66,cufft==12.0.0.61}
        nvidia-{cusparse==12.6.3.3,nvjitlink==13.0.88})
    (($1 == 13)) || names=(nvidia-cuda-{runtime-cu12==12.9.79,{nvcc,nvrtc}-cu12==12.9.86}
        nvidia-{curand-cu12==10.3.10.19,cuda-cccl-cu12==12.9.27,cublas-cu12==12.9.1.4}
        nvidia-{cusolver-cu12==11.7.5.82,cufft-cu12==11.4.1.4,cusparse-cu12==12.5.10.65}
        nvidia-nvjitlink-cu12==12.9.86)
    install_python
    say "Fetching CUDA $1 into $root"
    rm -rf "$wheels" && mkdir -p "$wheels/gathered"
    build/venv/bin/pip install -q --no-deps --target "$wheels/site" "${names[@]}" >&2
    for part in "$wheels"/site/nvidia/*/{include,lib}; do
        [[ ! -d $part ]] || cp -rlf "$part" "$wheels/gathered/"
    done
    mv "$wheels/gathered" "$root" && rm -rf "$wheels"
    echo "$root"
}

# Prints the folder of a toolkit that suits this machine, fetching one if need be.
obtain_toolkit() {
    local major root
    major=$(fitting_cuda)
    root=$(find_toolkit "$major")
    if [[ -n $root ]]; then echo "$root"; else fetch_toolkit "$major"; fi
}

# build_in FOLDER [CMAKE OPTION...]
build_in() {
    say "Building in $1"
    cmake -S . -B "$@" -G Ninja --log-level=WARNING >/dev/null
    cmake --build "$1" -- --quiet
}
