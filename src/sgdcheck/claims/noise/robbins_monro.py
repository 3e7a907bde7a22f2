"""Robbins and Monro's theorem. A limit cannot be observed, so the criterion is finite."""

from sgdcheck.checking.claim import Claim, Statement
from sgdcheck.checking.figure import Curves, Figure
from sgdcheck.settings.root_finding import SETTING

_GOAL = "eps0/1000"

CLAIM = Claim(
    id="robbins-monro",
    setting=SETTING,
    source="Ward, (1.4) and (1.5)",
    quote=("… Robbins, Monro, and Blum showed that algorithm (1.4) converges with probability 1 …"),
    criterion=True,
    says=(
        "A limit cannot be observed, so we ask that steps with an infinite sum and a finite sum"
        " of squares keep the squared error below a thousandth of its start, from 10,000 "
        "updates on."
    ),
    statement=Statement("distance", "<=", _GOAL, when=("t >= 10000",), failure="1/10"),
    figure=Figure(
        "Step sizes that meet both of Robbins and Monro's conditions converge",
        "The squared error that nine runs in ten stay below, with the step sizes 2/(t + 1)ᵖ. "
        "The conditions hold for p = 0.75 and p = 1. With p = 0 the runs never settle, and with "
        "p = 2 they stop short. The median's M has jumps, and is outside our form of the theorem.",
        tuple(
            Curves(
                title,
                tuple(f"{name}, a = 2{step}" for step in (", *", "/n^*", "/n", "/n²*")),
                per="eps0",
                y_label=r"$\|w_t-w^*\|^2/\epsilon_0$",
            )
            for name, title in (
                ("scalar", "Scalar field"),
                ("rotating field", "Rotating field"),
                ("median of diabetes", "Median of diabetes"),
            )
        ),
        "SGD",
        "our criterion",
        {"a = 2, *": "p = 0", "*0.75": "p = 0.75", "*/n": "p = 1", "*summable": "p = 2"},
    ),
)
