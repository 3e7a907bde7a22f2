rule constant_vs_piecewise:
    """Constant against piecewise-constant steps.

    Its grid has `problems` and `K`.
    """
    input:
        figure=SITE / "figures/steps/constant-against-piecewise.png",
        conclusion=RESULTS / "verdicts/constant-against-piecewise.json",


# A least-squares problem, with its L, mu and sigma^2.
use rule data as constant_vs_piecewise_data with:
    output:
        cacheable(RESULTS / "data/{experiment}/{problem}", "cases"),
    log:
        LOGS / "data/{experiment}/{problem}.log",
    wildcard_constraints:
        experiment="constant_vs_piecewise",
    cache: True


# For each K, the exact hitting times of both prescribed schedules and of their tuned rivals.
use rule solve as constant_vs_piecewise_solve with:
    input:
        cases=rules.constant_vs_piecewise_data.output.cases,
        shards=[],
    output:
        cacheable(RESULTS / "runs/{experiment}/{problem}", "runs"),
    log:
        LOGS / "solve/{experiment}/{problem}.log",
    wildcard_constraints:
        experiment="constant_vs_piecewise",
    cache: True


# A column for each problem.
use rule plot as constant_vs_piecewise_plot with:
    input:
        runs=expand(
            rules.constant_vs_piecewise_solve.output.runs,
            experiment="constant_vs_piecewise",
            problem=study.grids["constant_vs_piecewise"].problems,
        ),
        finds=[],
    wildcard_constraints:
        claim="constant-against-piecewise",


ruleorder: constant_vs_piecewise_plot > plot
