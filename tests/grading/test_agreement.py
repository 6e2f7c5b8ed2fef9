"""What the check shows after Run All is what the grader gives on those cases."""

import pytest

from tests.grading.classroom import EXERCISES
from tests.grading.students import verdicts


@pytest.mark.parametrize("seed", range(4))
def test_the_grader_gives_what_a_real_kernel_shows(seed, tmp_path):
    found = list(verdicts(seed, list(EXERCISES.values()), tmp_path))
    assert len(found) == 2 * len(EXERCISES)
    assert [verdict for verdict in found if not verdict.is_fair] == []
