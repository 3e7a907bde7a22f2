# Add your site's account and partition under default-resources. See docs/clusters.md.
executor: slurm
jobs: 100
latency-wait: 30
cores: 2 # the most for one job
default-resources:
  mem_mb: 1000
  runtime: 20
