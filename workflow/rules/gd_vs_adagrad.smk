# Exact gradients: the fixed step size eta/b0 against AdaGrad-Norm, which starts from it.

ADAGRAD_GRID = config["gd_vs_adagrad"]
ADAGRAD_PROBLEMS = {
    "log_wells": {"name": "log wells"},
    "diabetes": {"name": "diabetes"},
    "breast_cancer": {"name": "breast cancer", "ridge": 0.01},
}
FIRST_B = sorted({*ADAGRAD_GRID["b0"], 1.0})  # in units of eta L, so 1 gives the step size 1/L


rule gd_vs_adagrad_data:
    """One problem's arrays."""
    input:
        code("library"),
    output:
        RESULTS / "problems/gd_vs_adagrad/{problem}.npz",
    log:
        LOGS / "gd_vs_adagrad/data-{problem}.log",
    cache: CACHED
    conda:
        ENVIRONMENT
    params:
        problem=lambda wildcards: ADAGRAD_PROBLEMS[wildcards.problem],
        code=digest("library", script="make_problem.py"),
    script:
        "../scripts/make_problem.py"


ADAGRAD_FILES = expand(rules.gd_vs_adagrad_data.output, problem=ADAGRAD_GRID["problems"])


rule gd_vs_adagrad_solve:
    """For each b0, the gradient and the step size after 10, 100 and 1,000 updates."""
    input:
        problems=ADAGRAD_FILES,
    output:
        RESULTS / "runs/gd_vs_adagrad/gradients.csv",
    log:
        LOGS / "gd_vs_adagrad/solve.log",
    cache: CACHED
    conda:
        ENVIRONMENT
    resources:
        runtime=60,
    params:
        order=ADAGRAD_GRID["problems"],  # Snakemake overlooks a change in the order of inputs
        b0=FIRST_B,
        most_updates=ADAGRAD_GRID["T"],
        code=digest("library", script="gd_vs_adagrad/solve.py"),
    script:
        "../scripts/gd_vs_adagrad/solve.py"


rule gd_vs_adagrad_rivals:
    """The updates until the gradient stays small, for each b0 and at the best settings."""
    input:
        problems=ADAGRAD_FILES,
    output:
        times=RESULTS / "runs/gd_vs_adagrad/hitting_times.csv",
        best=RESULTS / "runs/gd_vs_adagrad/best.csv",
    log:
        LOGS / "gd_vs_adagrad/rivals.log",
    cache: CACHED
    conda:
        ENVIRONMENT
    resources:
        runtime=60,
    params:
        order=ADAGRAD_GRID["problems"],
        b0=FIRST_B,
        most_updates=ADAGRAD_GRID["T"],
        code=digest("library", script="gd_vs_adagrad/rivals.py"),
    script:
        "../scripts/gd_vs_adagrad/rivals.py"


rule gd_vs_adagrad_plot:
    """The gradient against b0, with a column for each problem."""
    input:
        problems=ADAGRAD_FILES,
        runs=rules.gd_vs_adagrad_solve.output[0],
        times=rules.gd_vs_adagrad_rivals.output.times,
    output:
        figure_files("batch_adagrad/gd-against-adagrad", table=True),
    log:
        SITE_LOGS / "gd_vs_adagrad/plot.log",
    conda:
        ENVIRONMENT
    params:
        medium=config["medium"],
        code=digest("library", script="gd_vs_adagrad/plot.py"),
    script:
        "../scripts/gd_vs_adagrad/plot.py"


rule gd_vs_adagrad_plot_rivals:
    """The hitting times against b0."""
    input:
        problems=ADAGRAD_FILES,
        times=rules.gd_vs_adagrad_rivals.output.times,
        best=rules.gd_vs_adagrad_rivals.output.best,
    output:
        figure_files("batch_adagrad/adagrad-against-tuned", table=True),
    log:
        SITE_LOGS / "gd_vs_adagrad/plot_rivals.log",
    conda:
        ENVIRONMENT
    params:
        medium=config["medium"],
        most_updates=ADAGRAD_GRID["T"],
        code=digest("library", script="gd_vs_adagrad/plot_rivals.py"),
    script:
        "../scripts/gd_vs_adagrad/plot_rivals.py"


rule gd_vs_adagrad:
    """A fixed step size against AdaGrad-Norm. Its grid has `problems`, `b0` and `T`."""
    input:
        rules.gd_vs_adagrad_plot.output,
        rules.gd_vs_adagrad_plot_rivals.output,
