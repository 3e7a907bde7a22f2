"""How long a proof takes to find, on one core: `uv run python benchmarks/proofs.py`."""

import time
from pathlib import Path

from statements import TRUE, like_theorem_1

from sgdcheck.checks.catalogue import built_in
from sgdcheck.checks.certificates.prover import Prover
from sgdcheck.checks.experiment import Context
from sgdcheck.checks.user_code import claim_in

OURS = ("sgd-constant-step", "sgd-sharp-floor", "gd-fixed-step", "projected-sgd-any-step")
EXAMPLES = Path(__file__).parent.parent / "examples"
STATEMENTS = {
    **{name: built_in(name) for name in (*OURS, "adagrad-bmax")},
    **{name: claim_in(EXAMPLES / name) for name in ("saga.py", "nesterov.py")},
    **TRUE,
    "a floor of 1.9": like_theorem_1("(1 - eta*mu)**t*eps0 + 1.9*eta*sigma2/mu"),
    "a floor of 1.999": like_theorem_1("(1 - eta*mu)**t*eps0 + 1.999*eta*sigma2/mu"),
}

if __name__ == "__main__":
    for name, declared in STATEMENTS.items():
        claim, context = declared if isinstance(declared, tuple) else (declared, Context())
        start = time.perf_counter()
        obstacle = Prover(claim, context, None).obstacle(claim.statement)
        print(f"{name:42} {time.perf_counter() - start:5.1f} s  {obstacle or 'proved'}", flush=True)
