import compilerlab as cl
from tests.widgets.hands import Hands


def test_with_no_cleanup_to_choose_the_error_says_so():
    hands = Hands(cl.cleanup_workbench())
    hands.press("Set state")
    assert "the stack is empty" in hands.alert
