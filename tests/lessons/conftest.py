import pytest

pytest.register_assert_rewrite("tests.lessons.reading")

from tests.lessons.reading import Lesson, path_of  # noqa: E402


@pytest.fixture(scope="module")
def _lesson(request):
    return Lesson(path_of(int(request.path.name.split("_")[1])))


@pytest.fixture
def lesson(_lesson):
    """The lesson whose number is in the test file's name, after Run All."""
    _lesson.go_back()
    return _lesson
