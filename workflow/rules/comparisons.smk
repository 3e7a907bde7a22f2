# The README's figure: one column from the opening figure of each comparison.

COMPARED_ON = {
    "constant_vs_piecewise": PIECEWISE_GRID["problems"],
    "gd_vs_adagrad": ADAGRAD_GRID["problems"],
    "sgd_vs_ghadimi_lan": NOISY_CHOSEN,
}
# It is the column of the diabetes data, or the first where a grid leaves that out.
SHOWN_COLUMN = {
    name: problems.index("diabetes") if "diabetes" in problems else 0
    for name, problems in COMPARED_ON.items()
}


rule comparisons_plot:
    """The three comparisons side by side."""
    input:
        numbers=[
            SITE / "figures/steps/constant-against-piecewise.csv",
            SITE / "figures/batch_adagrad/gd-against-adagrad.csv",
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
        widths=[len(problems) for problems in COMPARED_ON.values()],
        columns=list(SHOWN_COLUMN.values()),
    script:
        "../scripts/plot_comparisons.py"
