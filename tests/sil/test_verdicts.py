"""Our ownership verifier against what Swift's said of the same broken SIL."""

import pytest

from compilerlab.analysis.verifier import OwnershipError, verify
from compilerlab.errors import Source
from compilerlab.swift import read_sil
from tests.oracle import sil_mutants
from tests.support import SWIFT


def has_fault(text):
    try:
        verify(read_sil(Source("mutant.sil", text)))
    except OwnershipError as error:
        assert str(error).startswith("mutant.sil:")
        return True
    return False


@pytest.mark.parametrize("path", sorted(SWIFT.glob("*.verdicts")), ids=lambda path: path.stem)
def test_each_mutant_gets_swifts_verdict(path):
    mutants = list(sil_mutants.recorded(path.with_suffix(".sil")))
    assert {is_faulty for _, _, is_faulty in mutants} == {True, False}
    assert [row for row, text, is_faulty in mutants if has_fault(text) != is_faulty] == []
