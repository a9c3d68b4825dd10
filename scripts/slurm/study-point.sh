# shellcheck shell=bash disable=SC2154
# How a job of `lobatto scale` ends: the runs that one point still lacks, then the study's table and page.
status=0
for run in "${runs[@]}"; do
  # The status of each stage is indented further.
  if grep -qs '^  "status": "converged"' "$run/summary.json"; then continue; fi
  # Each start of a run adds a line with the times of its launch and its exit.
  if [[ ! -e $run/checkpoint/state.bin ]] && ! compgen -G "$run/*/checkpoint/*.bin" >/dev/null; then
    printf 'format 1' >"$run.launches"
  fi
  printf '\n%s' "$(date +%s.%N)" >>"$run.launches"
  solve --output "$run" "$@"
  status=$?
  printf ' %s' "$(date +%s.%N)" >>"$run.launches"
  if ((status == 5)); then requeue; fi
  if ((status != 0)); then
    echo "$status" >failed
    break
  fi
done
srun "${srun_options[@]}" --nodes=1 --ntasks=1 --ntasks-per-node=1 "$lobatto" scale --collect ..
exit "$status"
