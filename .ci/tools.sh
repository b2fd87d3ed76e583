# shellcheck shell=bash
# Source this at the root of the checkout, after a build. It installs the tools of the checks once, puts
# them on the PATH, sets RAGGED_BUNDLE to the bundle jar, and gives Spark the flags that make it start sooner.

use_tools() {
  local packages=(
    python=3.12 pyspark=4.1.2 pyarrow=24 ruff=0.16 mypy=1.20 shellcheck=0.11 pytest=9 pytest-xdist=3.8
    nbclient ipykernel python-duckdb=1.5 polars=1.44 matplotlib-base pip 'setuptools>=77'
  )
  local folder=${RAGGED_TOOLS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/spark-ragged/tools}
  local package action=create
  [[ ! -d $folder/conda-meta ]] || action=install
  for package in "${packages[@]}"; do
    if ! compgen -G "$folder/conda-meta/${package%%[>=]*}-[0-9]*" >/dev/null; then
      echo "Installing the tools in $folder with micromamba." >&2
      micromamba "$action" -y -q -p "$folder" -c conda-forge "${packages[@]}" || return
      break
    fi
  done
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
# another version or class path ignores the archive, and is told to do so quietly. The jobs end too
# soon for the optimizing compiler to pay off.
start_spark_sooner() {
  local archive quiet='-Xlog:cds*=off'
  archive=$(dirname "$(command -v spark-submit)")/../spark-classes.jsa
  if [[ ! -f $archive ]]; then
    SPARK_SUBMIT_OPTS="-XX:ArchiveClassesAtExit=$archive.new $quiet" spark-submit "$RAGGED_BUNDLE" \
      sequences --input examples/events.jsonl --key user --order-by time --collect item \
      --output "$archive.parquet" --overwrite || return
    rm -r "$archive.parquet"
    mv "$archive.new" "$archive" || return
  fi
  export SPARK_SUBMIT_OPTS="-XX:SharedArchiveFile=$archive $quiet -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m"
}

use_tools && find_bundle && start_spark_sooner
