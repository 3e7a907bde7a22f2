rule sgd_vs_ghadimi_lan:
    """SGD and AdaGrad against Ghadimi-Lan.

    Its grid has `problems`, `sigma`, `T`, `b0`, `replicates`.
    """
    input:
        figure=SITE / "figures/stochastic_adagrad/tuned-against-adaptive.png",
        conclusion=RESULTS / "verdicts/tuned-against-adaptive.json",


# A nonconvex problem with bounded noise; the log wells at each sigma.
use rule data as sgd_vs_ghadimi_lan_data with:
    output:
        cacheable(RESULTS / "data/{experiment}/{problem}", "cases"),
    log:
        LOGS / "data/{experiment}/{problem}.log",
    wildcard_constraints:
        experiment="sgd_vs_ghadimi_lan",
    cache: True


# For each T, the replicates of the prescribed, the tuned and the mistuned methods.
use rule solve as sgd_vs_ghadimi_lan_solve with:
    input:
        cases=rules.sgd_vs_ghadimi_lan_data.output.cases,
        shards=[],
    output:
        cacheable(RESULTS / "runs/{experiment}/{problem}", "runs"),
    log:
        LOGS / "solve/{experiment}/{problem}.log",
    wildcard_constraints:
        experiment="sgd_vs_ghadimi_lan",
    cache: True


# A column for each problem.
use rule plot as sgd_vs_ghadimi_lan_plot with:
    input:
        runs=expand(
            rules.sgd_vs_ghadimi_lan_solve.output.runs,
            experiment="sgd_vs_ghadimi_lan",
            problem=study.grids["sgd_vs_ghadimi_lan"].problems,
        ),
        finds=[],
    wildcard_constraints:
        claim="tuned-against-adaptive",


ruleorder: sgd_vs_ghadimi_lan_plot > plot
