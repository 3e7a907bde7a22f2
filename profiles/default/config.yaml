scheduler: greedy
rerun-incomplete: true
show-failed-logs: true
# The Snakefile takes a lock of its own, which cannot outlive a killed run.
nolock: true
