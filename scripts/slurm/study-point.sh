# shellcheck shell=bash disable=SC2154
# How a job of `lobatto scale` ends: the runs that one point still lacks, then the study's table and page.
status=0
for run in "${runs[@]}"; do
  if grep -qs '"status": "converged"' "$run/summary.json"; then continue; fi
  if ((signals > 0)); then requeue; fi # too little time is left to begin
  solve --output "$run" "$@" || status=$?
  if ((status != 0)); then
    echo "$status" >failed
    break
  fi
done
srun "${srun_options[@]}" --nodes=1 --ntasks=1 --ntasks-per-node=1 "$lobatto" scale --collect ..
exit "$status"
