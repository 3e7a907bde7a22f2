scheduler: greedy
rerun-incomplete: true
show-failed-logs: true
# The workflow takes a lock of its own, which cannot outlive a killed run.
nolock: true
# Compare every input by content, so that touching a large file reruns nothing.
max-checksum-file-size: 4GB
