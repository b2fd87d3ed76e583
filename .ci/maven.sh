# shellcheck shell=bash

# run_tests 'CLASS...' MAVEN_ARGUMENT... runs test classes of any module, in a quiet build.
run_tests() {
  local classes class
  read -ra classes <<<"$1"
  shift
  local report="checked-$$"
  ./mvnw -B -q -pl spark-ops -am "-Dtest=$(IFS=, && echo "${classes[*]}")" \
    -Dsurefire.failIfNoSpecifiedTests=false "-Dsurefire.reportNameSuffix=$report" "$@" || return
  # Most modules have none of the classes, so Maven cannot be asked to miss one that was renamed.
  for class in "${classes[@]}"; do
    if ! find ./*/target -name "*.$class-$report.txt" -exec grep -h 'Tests run: [1-9]' {} + | grep .; then
      echo "$class did not run." >&2
      return 1
    fi
  done
  find ./*/target -name "*-$report.*" -delete
}
