"""What unknown numbers can be, given the facts that an execution has gathered about them.

`questions.py` is the way in. It first tries a few likely numbers (`models.py`), and only then asks Z3 (`solver.py`).
"""
