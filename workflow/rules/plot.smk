rule plot:
    """Pick the numbers of a claim's figure, and draw it. The quick scale makes no PDF."""
    input:
        runs=lambda wildcards: runs_of(wildcards.claim),
        finds=lambda wildcards: finds_of(wildcards.claim),
    output:
        plot=SITE / "plots/{chapter}/{claim}.json",
        picture=report(
            str(SITE / "figures/{chapter}/{claim}.png"),
            caption="../report/figure.rst",
            category=chapter_title,
            labels={"claim": "{claim}"},
        ),
        numbers=SITE / "figures/{chapter}/{claim}.csv",
        pdf=[] if IS_QUICK else [SITE / "print/{chapter}/{claim}.pdf"],
    log:
        SITE_LOGS / "plot/{chapter}/{claim}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        finds=lambda wildcards, input: optional("--finds", input.finds),
        pdf=lambda wildcards, output: optional("--pdf", output.pdf),
        config=lambda wildcards: claim_config(wildcards.claim, "medium"),
        fingerprint=plot_fingerprint,
    shell:
        "sgdcheck job plot {wildcards.claim} --runs {input.runs}{params.finds}"
        " --out {output.plot} --picture {output.picture}{params.pdf}"
        " --config {params.config:q} --fingerprint {params.fingerprint} --log {log}"
