"""Proves the statements about one experiment, or checks the certificates that a paper keeps."""

from collections.abc import Mapping
from dataclasses import asdict
from math import inf
from time import process_time
from typing import Any

from threadpoolctl import threadpool_limits

from sgdcheck.checks.certificates import display
from sgdcheck.checks.certificates.finding import find
from sgdcheck.checks.certificates.obligations import Certificate, check
from sgdcheck.checks.certificates.programs import Clock
from sgdcheck.checks.certificates.region import NoProofError, Theorem
from sgdcheck.checks.certificates.translation import translated
from sgdcheck.checks.claim import Claim, Statement
from sgdcheck.checks.experiment import Context

SECONDS = 25.0  # of the processor, for all the statements of a claim and their mutants


class Prover:
    """Seeks certificates or, given `stored` ones by their statements' texts, only checks those."""

    def __init__(
        self,
        claim: Claim,
        context: Context,
        stored: Mapping[str, Any] | None,
        seconds: float = SECONDS,
    ) -> None:
        self.claim, self.context, self.stored = claim, context, stored
        self.proofs: dict[str, tuple[Theorem, Certificate]] = {}
        self.rejected: list[str] = []  # the stored certificates that do not check
        self._seconds = seconds

    @property
    def certificates(self) -> dict[str, Any]:
        return {text: asdict(certificate) for text, (_, certificate) in self.proofs.items()}

    def obstacle(self, statement: Statement, seconds: float = inf) -> str:
        """Say why the statement is not proved, or nothing if it now is."""
        started, kept = process_time(), (self.stored or {}).get(statement.text)
        try:
            theorem = translated(self.claim.experiment, statement, self.context)
            if self.stored is None:
                with threadpool_limits(1):
                    certificate = find(theorem, self.claim.hint, Clock(min(seconds, self._seconds)))
            elif kept:
                check(theorem, certificate := Certificate(**kept))
            else:
                return "the search found no certificate"
        # An author's code may fail on stand-ins in any of these ways, which must cost no verdict.
        except (NoProofError, ArithmeticError, LookupError, TypeError, ValueError) as error:
            self.rejected += [statement.text] if kept else []
            is_named = isinstance(error, NoProofError)
            return str(error) if is_named else f"on symbols it fails with {type(error).__name__}"
        finally:
            self._seconds -= process_time() - started
        self.proofs[statement.text] = theorem, certificate
        return ""

    def written(self) -> tuple[list[dict[str, Any]], str]:
        """Return the proofs of the claim's statements for display, and their script."""
        proofs = [self.proofs[statement.text] for statement in self.claim.statements]
        notation = self.claim.experiment.notation
        return [display.displayed(*proof, notation) for proof in proofs], display.script(proofs)
