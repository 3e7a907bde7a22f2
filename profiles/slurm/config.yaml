# Add your site's account and partition under default-resources. See docs/clusters.md.
executor: slurm
jobs: 100
latency-wait: 30
# Each of these takes seconds, which is less than the wait in a queue.
# A group would ask for a core for each of its jobs, which no node may have.
cores: 2
groups:
  - data=data
  - judge=figures
  - plot=figures
group-components:
  - data=8
  - figures=16
