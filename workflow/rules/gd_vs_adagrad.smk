rule gd_vs_adagrad:
    """A fixed step against AdaGrad-Norm.

    Its grid has `problems`, `b0` and `T`.
    """
    input:
        figure=SITE / "figures/batch_adagrad/gd-against-adagrad.png",
        conclusion=RESULTS / "verdicts/gd-against-adagrad.json",


# A smooth problem, with its L.
use rule data as gd_vs_adagrad_data with:
    output:
        cacheable(RESULTS / "data/{experiment}/{problem}", "cases"),
    log:
        LOGS / "data/{experiment}/{problem}.log",
    wildcard_constraints:
        experiment="gd_vs_adagrad",
    cache: True


# For each b0, both methods with exact gradients for up to T updates; and each at its best.
use rule solve as gd_vs_adagrad_solve with:
    input:
        cases=rules.gd_vs_adagrad_data.output.cases,
        shards=[],
    output:
        cacheable(RESULTS / "runs/{experiment}/{problem}", "runs"),
    log:
        LOGS / "solve/{experiment}/{problem}.log",
    wildcard_constraints:
        experiment="gd_vs_adagrad",
    cache: True


# A column for each problem.
use rule plot as gd_vs_adagrad_plot with:
    input:
        runs=expand(
            rules.gd_vs_adagrad_solve.output.runs,
            experiment="gd_vs_adagrad",
            problem=study.grids["gd_vs_adagrad"].problems,
        ),
        finds=[],
    wildcard_constraints:
        claim="gd-against-adagrad",


ruleorder: gd_vs_adagrad_plot > plot
