# SGD on least squares: Corollary 1.1's constant step size against Proposition 1.1's schedule.

PIECEWISE_GRID = config["constant_vs_piecewise"]
PIECEWISE_PROBLEMS = {
    "Gaussian": {"name": "Gaussian", "seed": config["seed"]},
    "diabetes": {"name": "diabetes"},
    "wine": {"name": "wine"},
}


rule constant_vs_piecewise_data:
    """One problem's arrays."""
    input:
        code("library"),
    output:
        RESULTS / "problems/constant_vs_piecewise/{problem}.npz",
    log:
        LOGS / "constant_vs_piecewise/data-{problem}.log",
    cache: CACHED
    conda:
        ENVIRONMENT
    params:
        problem=lambda wildcards: PIECEWISE_PROBLEMS[wildcards.problem],
        code=digest("library", script="make_problem.py"),
    script:
        "../scripts/make_problem.py"


PIECEWISE_FILES = expand(
    rules.constant_vs_piecewise_data.output, problem=PIECEWISE_GRID["problems"]
)


rule constant_vs_piecewise_solve:
    """The exact expected error and the step size along each run."""
    input:
        problems=PIECEWISE_FILES,
    output:
        RESULTS / "runs/constant_vs_piecewise/errors.csv",
    log:
        LOGS / "constant_vs_piecewise/solve.log",
    cache: CACHED
    conda:
        ENVIRONMENT
    resources:
        runtime=60,
    params:
        order=PIECEWISE_GRID["problems"],  # Snakemake overlooks a change in the order of inputs
        K=max(PIECEWISE_GRID["K"]),
        code=digest("library", script="constant_vs_piecewise/solve.py"),
    script:
        "../scripts/constant_vs_piecewise/solve.py"


rule constant_vs_piecewise_rivals:
    """The updates until the error is eps0/2^K, as prescribed and when tuned."""
    input:
        problems=PIECEWISE_FILES,
    output:
        RESULTS / "runs/constant_vs_piecewise/hitting_times.csv",
    log:
        LOGS / "constant_vs_piecewise/rivals.log",
    cache: CACHED
    conda:
        ENVIRONMENT
    resources:
        runtime=60,
    params:
        order=PIECEWISE_GRID["problems"],
        K=PIECEWISE_GRID["K"],
        tuning_spacing={"quick": 1, "default": 0.5, "thorough": 0.25}[config["scale"]],
        code=digest("library", script="constant_vs_piecewise/rivals.py"),
    script:
        "../scripts/constant_vs_piecewise/rivals.py"


rule constant_vs_piecewise_plot:
    """The error against updates, with a column for each problem."""
    input:
        problems=PIECEWISE_FILES,
        runs=rules.constant_vs_piecewise_solve.output[0],
        times=rules.constant_vs_piecewise_rivals.output[0],
    output:
        figure_files("steps/constant-against-piecewise", table=True),
    log:
        SITE_LOGS / "constant_vs_piecewise/plot.log",
    conda:
        ENVIRONMENT
    params:
        medium=config["medium"],
        code=digest("library", script="constant_vs_piecewise/plot.py"),
    script:
        "../scripts/constant_vs_piecewise/plot.py"


rule constant_vs_piecewise_plot_rivals:
    """The hitting times against K."""
    input:
        problems=PIECEWISE_FILES,
        times=rules.constant_vs_piecewise_rivals.output[0],
    output:
        figure_files("steps/piecewise-against-tuned", table=True),
    log:
        SITE_LOGS / "constant_vs_piecewise/plot_rivals.log",
    conda:
        ENVIRONMENT
    params:
        medium=config["medium"],
        code=digest("library", script="constant_vs_piecewise/plot_rivals.py"),
    script:
        "../scripts/constant_vs_piecewise/plot_rivals.py"


rule constant_vs_piecewise:
    """Constant against piecewise-constant step sizes. Its grid has `problems` and `K`."""
    input:
        rules.constant_vs_piecewise_plot.output,
        rules.constant_vs_piecewise_plot_rivals.output,
