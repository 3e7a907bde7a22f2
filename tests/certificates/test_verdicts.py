"""What a proof does to a verdict, to the audit and to a paper's stored cases."""

import subprocess
import sys
from dataclasses import replace

import pytest

import sgdcheck
from sgdcheck.checks import hard_cases
from sgdcheck.checks.catalogue import built_in, catalogue
from sgdcheck.checks.certificates import prover
from sgdcheck.checks.experiment import Context
from sgdcheck.checks.summary import verdict_on
from sgdcheck.cli import main

QUICK = Context(scale="quick")


def bound(text, out):
    arguments = ["--like", "gd-fixed-step", "--bound", text, "--scale", "quick", "--cores", "1"]
    return main(["bound", *arguments, "--out", str(out)])


def test_a_true_bound_comes_back_proved_and_a_later_one_takes_its_script_away(tmp_path, capsys):
    assert bound("3*b*Delta/(eta*T)", tmp_path) == 0
    assert "It is proved" in capsys.readouterr().out
    assert ",holds,proof," in (tmp_path / "verdicts.csv").read_text()
    assert not subprocess.run([sys.executable, "-I", tmp_path / "proof.py"]).returncode
    assert bound("2*b*Delta/(eta*sqrt(T))", tmp_path) == 0
    assert "No proof: the bound has none of the forms" in capsys.readouterr().out
    assert not (tmp_path / "proof.py").exists()


def test_what_is_both_proved_and_refuted_stops_everything(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(prover, "find", lambda *_: None)
    assert bound("b*Delta/(eta*T)", tmp_path) == 3
    assert "both proved and refuted" in capsys.readouterr().err
    assert not (tmp_path / "verdicts.csv").exists()


def descent(**more):
    return sgdcheck.claim(
        "", method=lambda L: sgdcheck.sgd(1 / L), on="smooth, convex", quantity="excess", **more
    )


def test_a_claim_is_proved_only_if_all_its_statements_are():
    true, beyond = (sgdcheck.Statement("distance", "<=", x) for x in ("eps0", "eps0*sqrt(t)"))
    outcomes = [
        sgdcheck.judge(descent(bound="L*eps0/(2*t)", also=[other]), scale="quick")
        for other in (true, beyond)
    ]
    assert [(o.verdict, bool(o.proof), o.script) for o in outcomes] == [
        ("holds", True, None),
        ("not-refuted", False, None),
    ]


def test_an_own_case_with_another_method_refutes_without_a_contradiction():
    given = {"method": lambda: sgdcheck.sgd(3.0), "last": 5}
    case = sgdcheck.Case(sgdcheck.bundled_problem("parabola"), given)
    outcome = sgdcheck.judge(descent(bound="L*eps0/(2*t)", cases=[case]), scale="quick")
    assert (outcome.verdict, outcome.evidence, outcome.proof) == ("refuted", "exact", None)


def test_the_audit_proves_the_survivors_that_it_can():
    mutants = sgdcheck.judge(descent(bound="L*eps0/t", id="loose"), scale="quick").summary[
        "mutants"
    ]
    found = {m["mutant"]: (m["status"], m["proof"]) for m in mutants}
    assert found["excess <= 0.5 * (L * eps0 / t)"] == ("proved", "certificate")
    assert found["excess <= L * eps0 / t ** 1.25"] == ("killed", "")


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_build_checks_the_stored_certificate_and_seeks_none(is_damaged, monkeypatch):
    claim, stored = (
        built_in("gd-fixed-step"),
        hard_cases.read(catalogue().entry("gd-fixed-step").hard_cases),
    )
    monkeypatch.delattr(prover, "find")
    if is_damaged:
        stored = replace(
            stored,
            certificates={k: c | {"multipliers": {}} for k, c in stored.certificates.items()},
        )
    verdict = verdict_on(claim, [], stored.findings(claim, QUICK, []), QUICK)
    assert (verdict["evidence"] == "proof") != is_damaged
    assert any("does not check" in line for line in verdict["surprises"]) == is_damaged
