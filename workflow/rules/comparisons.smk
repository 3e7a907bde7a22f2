# The README's figure: a panel for each comparison, on one of its problems.

COMPARED_ON = {
    "constant_vs_piecewise": PIECEWISE_GRID["problems"],
    "gd_vs_adagrad": ADAGRAD_GRID["problems"],
    "sgd_vs_ghadimi_lan": NOISY_CHOSEN,
}
# That is the diabetes data, or the first problem where a grid leaves it out.
SHOWN_COLUMN = {
    name: problems.index("diabetes") if "diabetes" in problems else 0
    for name, problems in COMPARED_ON.items()
}


rule comparisons_plot:
    """The three comparisons side by side."""
    input:
        numbers=[
            SITE / "figures/steps/piecewise-against-tuned.csv",
            SITE / "figures/batch_adagrad/adagrad-against-tuned.csv",
            SITE / "figures/stochastic_adagrad/tuned-against-adaptive.csv",
        ],
        problems=[
            RESULTS / f"problems/{name}/{COMPARED_ON[name][column]}.npz"
            for name, column in SHOWN_COLUMN.items()
        ],
    output:
        figure_files("comparisons"),
    log:
        SITE_LOGS / "plot/comparisons.log",
    conda:
        ENVIRONMENT
    params:
        code=digest("library", script="plot_comparisons.py"),
        medium=config["medium"],
        columns=list(SHOWN_COLUMN.values()),
    script:
        "../scripts/plot_comparisons.py"
