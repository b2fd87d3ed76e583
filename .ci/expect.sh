# shellcheck shell=bash
# Assertions on a command, which runs in an empty folder with spaces in its name.

root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/working folder"
cd "$scratch/working folder" || exit

fail() {
  tail -n 40 "$scratch/out" "$scratch/err" >&2
  echo "Failed: $1" >&2
  exit 1
}

# expect STATUS LAST_LINE_GLOB COMMAND...
expect() {
  local expected=$1 last_line=$2 status=0
  shift 2
  "$@" >"$scratch/out" 2>"$scratch/err" || status=$?
  [[ $status -eq $expected ]] || fail "exit status $status instead of $expected from: $*"
  # shellcheck disable=SC2053
  [[ $(tail -n 1 "$scratch/err") == $last_line ]] || fail "the last line is not: $last_line"
}

expect_output() {
  [[ $(<"$scratch/out") == "$1" ]] || fail "standard output is not: $1"
}

expect_log() {
  grep -q ' INFO ' "$scratch/err" || fail "Spark's log is missing"
}

expect_no_log() {
  ! grep -qE ' (INFO|ERROR) |^\s+at ' "$scratch/err" || fail "Spark's log is on"
}

expect_files() {
  [[ $(ls -A) == "$1" ]] || fail "the working folder holds: $(ls -A)"
}

readme_block() {
  awk -v fence='```'"$1" '$0 == fence { on = 1; next } on && /^```/ { exit } on' "$root/README.md"
}

# expect_readme_example [PREFIX...] runs the README's first command, and expects its table.
expect_readme_example() {
  expect 0 'Showed 3 rows in * s.' "$@" bash -c "$(readme_block sh)"
  expect_output "$(readme_block text)"
  expect_no_log
}
