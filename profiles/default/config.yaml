scheduler: greedy
rerun-incomplete: true
show-failed-logs: true
# The workflow takes a lock of its own, which cannot outlive a killed run.
nolock: true
# Receipts decide the rest, since a job's command names more of the config than it depends on.
rerun-triggers: [code]
