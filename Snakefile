include: "workflow/rules/common.smk"


rule all:
    default_target: True
    input:
        [CHECKED] if layout.chosen else [],
        [PUBLISHED] if layout.config.is_reference else [],
        NOTEBOOKS,
        expand(REPORT, group=layout.reports),


include: "workflow/rules/data.smk"
include: "workflow/rules/solve.smk"
include: "workflow/rules/search.smk"
include: "workflow/rules/judge.smk"
include: "workflow/rules/plot.smk"
include: "workflow/rules/publish.smk"
