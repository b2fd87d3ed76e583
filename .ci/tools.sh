# shellcheck shell=bash
# Source this after a build. It installs the tools of the checks once, puts them on the PATH,
# and sets RAGGED_BUNDLE to the bundle jar and RAGGED_TENSORFLOW to a Python that has TensorFlow.
# SPARK_SUBMIT_OPTS gets the flags that make Spark start sooner.

# Usage: install_packages FOLDER PACKAGE...
install_packages() {
  local folder=$1 action=create
  shift
  if ! command -v micromamba >/dev/null; then
    echo "$folder lacks some of $*, and micromamba is not on the PATH to install them." >&2
    return 1
  fi
  [[ ! -d $folder/conda-meta ]] || action=install
  micromamba "$action" -y -q -p "$folder" -c conda-forge "$@"
}

# TensorFlow has an environment of its own, so that its pinned libraries do not bind the tools.
use_tensorflow() {
  local folder=$1
  if ! compgen -G "$folder/conda-meta/tensorflow-cpu-2.19.1-*" >/dev/null; then
    install_packages "$folder" python=3.11 tensorflow-cpu=2.19.1 || return
  fi
  RAGGED_TENSORFLOW=$(cd "$folder/bin" && pwd)/python
  export RAGGED_TENSORFLOW
}

use_tools() {
  local packages=(
    python=3.12 pyspark=4.1.2 pyarrow=24 ruff=0.16 mypy=1.20 shellcheck=0.11 nbclient ipykernel
    python-duckdb=1.5 polars=1.44 matplotlib-base pip 'setuptools>=77'
  )
  local folder=${RAGGED_TOOLS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/spark-ragged/tools}
  local program package missing=
  for program in python spark-submit ruff mypy shellcheck jupyter-execute; do
    [[ -x $folder/bin/$program ]] || missing=$program
  done
  for package in python-duckdb polars matplotlib-base pip setuptools; do
    compgen -G "$folder/conda-meta/$package-*" >/dev/null || missing=$package
  done
  if [[ -n $missing ]]; then
    install_packages "$folder" "${packages[@]}" || return
  fi
  use_tensorflow "${folder%/}-tensorflow" || return
  PATH=$(cd "$folder/bin" && pwd):$PATH
  unset SPARK_HOME
  export PATH SPARK_LOCAL_IP=127.0.0.1
}

find_bundle() {
  local bundles=("$PWD"/spark-ops/target/spark-ragged-4.1_*-bundle.jar)
  if [[ ${#bundles[@]} -ne 1 || ! -f ${bundles[0]} ]]; then
    echo "Expected one bundle in spark-ops/target; run ./mvnw clean package." >&2
    return 1
  fi
  export RAGGED_BUNDLE=${bundles[0]}
}

# Loading classes is two thirds of a small job, so the JVM keeps them in an archive. A JVM with
# another version or class path ignores the archive, and is told to do so quietly.
share_classes() {
  local archive quiet='-Xlog:cds*=off'
  archive=$(dirname "$(command -v spark-submit)")/../spark-classes.jsa
  if [[ ! -f $archive ]]; then
    SPARK_SUBMIT_OPTS="-XX:ArchiveClassesAtExit=$archive.new $quiet" spark-submit "$RAGGED_BUNDLE" \
      sequences --input examples/events.jsonl --key user --order-by time --collect item \
      --output "$archive.parquet" --overwrite || return
    rm -r "$archive.parquet"
    mv "$archive.new" "$archive" || return
  fi
  export SPARK_SUBMIT_OPTS="-XX:SharedArchiveFile=$archive $quiet"
}

use_tools && find_bundle && share_classes
