# Sourced by the other scripts. Sets `root`, and `cargo_flags` and the environment for building with every back end
# that this machine allows. Nothing here needs root, and all that it fetches goes under target/.
# CMODEL_Z3=wheel takes Z3 from its makers' wheel even where the system has one.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
features=()

# Installs Python packages into a folder, with or without a pip on the system.
pip_into() {
  local folder=$1
  shift
  local python=python3
  if ! python3 -m pip --version >/dev/null 2>&1; then
    python3 -m venv "$root/target/pip" || return 1
    python=$root/target/pip/bin/python
  fi
  "$python" -m pip install --quiet --disable-pip-version-check --only-binary :all: --upgrade --target "$folder" "$@" >&2
}

has_system_z3() {
  pkg-config --exists z3 2>/dev/null || echo 'int main(void) { return 0; }' | cc -x c - -lz3 -o /dev/null 2>/dev/null
}

use_z3_wheel() {
  local folder=$root/target/z3
  if [ ! -d "$folder/z3/lib" ]; then
    echo "Fetching Z3 from its makers' z3-solver wheel." >&2
    pip_into "$folder" 'z3-solver>=4.13.3,<6' || return 1
  fi
  Z3_SYS_Z3_VERSION=$(sed -n 's/^Version: \([0-9]*\.[0-9]*\.[0-9]*\).*/\1/p' "$folder"/z3_solver-*.dist-info/METADATA)
  export Z3_SYS_Z3_VERSION Z3_NO_PKG_CONFIG=1 Z3_LIBRARY_PATH_OVERRIDE=$folder/z3/lib
}

if [ -n "${Z3_LIBRARY_PATH_OVERRIDE:-}" ] || { [ "${CMODEL_Z3:-}" != wheel ] && has_system_z3; } || use_z3_wheel; then
  features+=(cmodel/z3)
else
  echo "There is no libz3, and Python's pip could not fetch one: building without the z3 back end." >&2
fi

if command -v "${CXX:-c++}" >/dev/null; then
  features+=(cmodel/cadical cmodel/huub)
else
  echo "There is no C++ compiler: building without the cadical and huub back ends." >&2
fi

cargo_flags=(--manifest-path "$root/Cargo.toml" --locked --no-default-features --features "${features[*]:-}")
