/** The POSIX shell script with which a suite runs without Vibrato. */
export const RUNNER_SCRIPT = String.raw`#!/bin/sh
# Runs this SNL conformance suite: sh run.sh COMMAND [ARGUMENT...]
# COMMAND compiles and runs the program that replaces the argument {source}, or else follows the last argument. It reads
# standard input, prints only the written values, and exits with a code from 1 to 123 if it rejects the program.
[ $# -gt 0 ] || { echo "usage: sh $0 COMMAND [ARGUMENT...]" >&2; exit 2; }
case " $* " in *" {source} "*) ;; *) set -- "$@" '{source}' ;; esac
suite=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd) && output=$(mktemp) || exit 2
trap 'rm -f "$output"' EXIT
trap 'exit 130' INT TERM
[ -n "$SNL_TIMEOUT" ] || SNL_TIMEOUT=10
passed=0 failed=0

run_program() {
  for argument; do
    shift
    if [ "$argument" = '{source}' ]; then set -- "$@" "$program"; else set -- "$@" "$argument"; fi
  done
  if command -v timeout >/dev/null; then set -- timeout -k 1 "$SNL_TIMEOUT" "$@"; fi
  "$@" >"$output" 2>/dev/null
}
byte_order_mark=$(printf '\357\273\277')
normalize_text() { LC_ALL=C sed "1s/^$byte_order_mark//" | LC_ALL=C tr '\r' '\n' | LC_ALL=C grep -a .; }
print_values() { head -c 1000000 "$1" | normalize_text | awk '{ for (i = 1; i <= NF; i++) printf "%s ", $i }'; }
record_result() {
  if [ "$1" -eq 0 ]; then passed=$((passed + 1)); else failed=$((failed + 1)); printf 'FAIL %.500s\n' "$2"; fi
}

for program in "$suite"/*.snl; do
  [ -f "$program" ] || continue
  name=$(basename "$program" .snl) previous_count=$((passed + failed))
  for expected_file in "$suite/$name".*.out; do
    run=$(basename "$expected_file" .out)
    [ -f "$expected_file" ] && [ "$(printf '%s\n' "$run" | sed 's/\.[0-9]*$//')" = "$name" ] || continue
    [ -f "$suite/$run.in" ] || { record_result 1 "$run: $run.in is missing"; continue; }
    normalize_text <"$suite/$run.in" | run_program "$@"
    code=$? expected=$(print_values "$expected_file") actual=$(print_values "$output")
    if [ -f "$suite/$run.error" ]; then
      # The run must stop at a run-time check, and may lose buffered output.
      case $expected in "$actual"*) [ $code -lt 124 ] || [ $code -gt 127 ] ;; *) [ $code -gt 0 ] && [ $code -lt 124 ] ;; esac
    else
      [ $code -eq 0 ] && [ "$actual" = "$expected" ]
    fi
    record_result $? "$run: exit code $code; expected [ $expected], actual [ $actual]"
  done
  [ $((passed + failed)) -gt $previous_count ] || record_result 1 "$name: not tested, since $name.1.out is missing"
done
for program in "$suite"/invalid/*.snl; do
  [ -f "$program" ] || continue
  run_program "$@" <<END
1
END
  code=$?
  [ $code -gt 0 ] && [ $code -lt 124 ]
  record_result $? "invalid/$(basename "$program"): exit code $code; it must be rejected"
done
echo "$passed passed, $failed failed"
[ $failed -eq 0 ] && [ $passed -gt 0 ]
`;
