"""Imports the claims and exhibits that an order names."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from sgdcheck.checking.claim import Claim, Exhibit
from sgdcheck.checking.conjecture import conjectured
from sgdcheck.core.errors import InputError
from sgdcheck.pipeline.loading import load_file


def load_entries(reference: str | Mapping[str, Any]) -> list[Exhibit]:
    """A module's name, a user's file, or the fields of a user's bound."""
    if not isinstance(reference, str):
        from sgdcheck.core.options import Conjecture

        return [conjectured(built_in(reference["like"]), Conjecture(**reference))]
    if reference.endswith(".py"):
        return [load_file(reference).CLAIM]
    declared = vars(import_module(reference))
    return list(declared.get("EXHIBITS") or [declared.get("CLAIM") or declared["EXHIBIT"]])


def built_in(claim_id: str) -> Claim:
    from sgdcheck.pipeline import catalogue

    (entry,) = load_entries(catalogue.entry(claim_id).module)
    if not isinstance(entry, Claim):
        raise InputError(f"{claim_id} is a figure, not a claim")
    return entry
