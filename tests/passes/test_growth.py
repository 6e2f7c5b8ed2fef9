"""Each pass does work in proportion to its input, with as many more calls. Counting calls needs no clock."""

import cProfile
import pstats

import pytest

from compilerlab.ir import Cloner
from compilerlab.passes.pipeline import resolve, run_passes
from compilerlab.tracing import Narrator
from tests.oracle.shapes import WORKLOADS


def calls(workload, size):
    before, passes = workload.build(size), resolve(workload.passes)
    after = Cloner().clone_module(before)
    with cProfile.Profile() as profile:
        run_passes(after, passes, lambda _: Narrator())
    assert workload.work(before, after) >= size
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("workload", WORKLOADS, ids=lambda workload: f"{workload.passes}-{workload.shape}")
def test_four_times_the_input_takes_about_four_times_the_calls(workload):
    assert calls(workload, 60) < 5 * calls(workload, 15)
