rule search_new_claim:
    """Search a statement that is new or has changed. `publish` keeps the finds with its paper.

    They are problems, and not measurements, so no change to the code can make them stale.
    """
    output:
        RESULTS / "searches/{claim}.{question}.json",
    log:
        LOGS / "search/{claim}.{question}.log",
    priority: 3
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        claim="{claim}",
        config=settings(),
    script:
        "../scripts/search.py"


use rule search_new_claim as search_claim_again with:
    output:
        temp(RESULTS / "searched-again/{claim}.json"),
    log:
        LOGS / "search/{claim}.log",


rule search:
    """Search every statement again, and add to each paper's hard cases whatever is harder."""
    input:
        expand(rules.search_claim_again.output, claim=HARD_CASES),
    log:
        LOGS / "search.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        config=settings(),
    script:
        "../scripts/keep_hard_cases.py"
