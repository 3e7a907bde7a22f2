# Noisy gradients of nonconvex functions: Ghadimi and Lan's step size against SGD and AdaGrad-Norm.

NOISY_GRID = config["sgd_vs_ghadimi_lan"]
HORIZONS = study.config.sgd_vs_ghadimi_lan.horizons(config["scale"])
# The log wells are a problem for each level of noise. Real data brings its own noise.
NOISY_PROBLEMS = {
    **{
        f"log_wells-{sigma}": {"name": "log wells", "sigma": sigma} for sigma in NOISY_GRID["sigma"]
    },
    "diabetes": {"name": "diabetes Cauchy"},
    "wine": {"name": "wine Cauchy"},
}
NOISY_CHOSEN = [
    key for name in NOISY_GRID["problems"] for key in NOISY_PROBLEMS if key.startswith(name)
]
RUNAWAY = 2  # a method fails if its median run ends above this multiple of the first excess loss


rule sgd_vs_ghadimi_lan_data:
    """One problem's arrays."""
    input:
        code("library"),
    output:
        RESULTS / "problems/sgd_vs_ghadimi_lan/{problem}.npz",
    log:
        LOGS / "sgd_vs_ghadimi_lan/data-{problem}.log",
    cache: CACHED
    conda:
        ENVIRONMENT
    params:
        problem=lambda wildcards: NOISY_PROBLEMS[wildcards.problem],
        code=digest("library", script="make_problem.py"),
    script:
        "../scripts/make_problem.py"


NOISY_FILES = expand(rules.sgd_vs_ghadimi_lan_data.output, problem=NOISY_CHOSEN)


rule sgd_vs_ghadimi_lan_tune:
    """The best settings of SGD and of AdaGrad-Norm for each T."""
    input:
        problems=NOISY_FILES,
    output:
        RESULTS / "runs/sgd_vs_ghadimi_lan/tuned.csv",
    log:
        LOGS / "sgd_vs_ghadimi_lan/tune.log",
    cache: CACHED
    conda:
        ENVIRONMENT
    resources:
        runtime=60,
    params:
        order=NOISY_CHOSEN,  # Snakemake overlooks a change in the order of inputs
        T=HORIZONS,
        seed=config["seed"],
        runaway=RUNAWAY,
        code=digest("library", script="sgd_vs_ghadimi_lan/tune.py"),
    script:
        "../scripts/sgd_vs_ghadimi_lan/tune.py"


rule sgd_vs_ghadimi_lan_solve:
    """Each run's least gradient for each T, and with a wrong constant; and the step sizes."""
    input:
        problems=NOISY_FILES,
        tuned=rules.sgd_vs_ghadimi_lan_tune.output[0],
    output:
        runs=RESULTS / "runs/sgd_vs_ghadimi_lan/gradients.csv",
        wrong=RESULTS / "runs/sgd_vs_ghadimi_lan/wrong_constants.csv",
        steps=RESULTS / "runs/sgd_vs_ghadimi_lan/steps.csv",
    log:
        LOGS / "sgd_vs_ghadimi_lan/solve.log",
    cache: CACHED
    conda:
        ENVIRONMENT
    resources:
        runtime=60,
    params:
        order=NOISY_CHOSEN,
        T=HORIZONS,
        seed=config["seed"],
        runaway=RUNAWAY,
        b0=NOISY_GRID["b0"],
        replicates=NOISY_GRID["replicates"],
        code=digest("library", script="sgd_vs_ghadimi_lan/solve.py"),
    script:
        "../scripts/sgd_vs_ghadimi_lan/solve.py"


rule sgd_vs_ghadimi_lan_plot:
    """The least gradient against T, with a column for each problem."""
    input:
        problems=NOISY_FILES,
        runs=rules.sgd_vs_ghadimi_lan_solve.output.runs,
        steps=rules.sgd_vs_ghadimi_lan_solve.output.steps,
    output:
        figure_files("stochastic_adagrad/tuned-against-adaptive", table=True),
    log:
        SITE_LOGS / "sgd_vs_ghadimi_lan/plot.log",
    conda:
        ENVIRONMENT
    params:
        medium=config["medium"],
        b0=NOISY_GRID["b0"],
        replicates=NOISY_GRID["replicates"],
        code=digest("library", script="sgd_vs_ghadimi_lan/plot.py"),
    script:
        "../scripts/sgd_vs_ghadimi_lan/plot.py"


rule sgd_vs_ghadimi_lan_plot_rivals:
    """The tuned rivals, and the wrong constants."""
    input:
        problems=NOISY_FILES,
        runs=rules.sgd_vs_ghadimi_lan_solve.output.runs,
        wrong=rules.sgd_vs_ghadimi_lan_solve.output.wrong,
    output:
        tuned=figure_files("stochastic_adagrad/ghadimi-lan-against-tuned", table=True),
        wrong=figure_files("stochastic_adagrad/wrong-constants", table=True),
    log:
        SITE_LOGS / "sgd_vs_ghadimi_lan/plot_rivals.log",
    conda:
        ENVIRONMENT
    params:
        medium=config["medium"],
        replicates=NOISY_GRID["replicates"],
        code=digest("library", script="sgd_vs_ghadimi_lan/plot_rivals.py"),
    script:
        "../scripts/sgd_vs_ghadimi_lan/plot_rivals.py"


rule sgd_vs_ghadimi_lan:
    """SGD and AdaGrad-Norm against Ghadimi and Lan's step size.

    Its grid has `problems`, `sigma`, `T`, `b0` and `replicates`.
    """
    input:
        rules.sgd_vs_ghadimi_lan_plot.output,
        rules.sgd_vs_ghadimi_lan_plot_rivals.output,
