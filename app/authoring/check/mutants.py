"""Tests the tests: which changes to a solution do an exercise's cases fail to catch?"""

import tomli_w

from app.authoring.check.exercise import ExerciseProof
from app.authoring.check.mutations import mutants_of
from app.content.exercises import SUFFIXES
from app.grading.program import Program


def try_mutants(proof: ExerciseProof) -> None:
    exercise, found = proof.exercise, proof.found
    uncaught = set()
    for language, source in exercise.solutions.items():
        for mutant in mutants_of(source, language):
            found.mutants += 1
            if proof.submit(Program(mutant.source, language)).verdict != "passed":
                continue
            uncaught.add(mutant.change)
            if mutant.change not in exercise.harmless_changes:
                entry = tomli_w.dumps({mutant.change: "why it cannot matter"}).strip()
                found.problem(
                    proof.file(f"solution{SUFFIXES[language]}"),
                    mutant.line,
                    f"No case catches `{mutant.change}`. Add rows that do, "
                    f"or explain it under [harmless_changes]: {entry}",
                )
    if not found.mutants:
        found.note(
            proof.file(), 1, "The cases were not tested: no small change fits this solution."
        )
    for change in exercise.harmless_changes.keys() - uncaught:
        message = f"`{change}` is now caught, or no longer tried. Take it off `harmless_changes`."
        found.problem(proof.file(), 1, message)
