# The replication of our two papers. A project from `sgdcheck new` uses the workflow in the same way.

import sgdcheck


configfile: Path(workflow.basedir, "config/config.yaml")


module replication:
    snakefile:
        str(sgdcheck.WORKFLOW)
    config:
        config


use rule * from replication


onstart:
    sgdcheck.lock()


rule all:
    default_target: True
    input:
        rules.everything.input,
