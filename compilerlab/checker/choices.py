"""The source of choices: a script to follow, and a way to get from one script to the next."""

from collections.abc import Sequence


class Choices:
    """Follows a script, and past its end always picks the first option."""

    def __init__(self, script: Sequence[int] = ()) -> None:
        self._script = script
        self.made: list[int] = []
        self._widths: list[int] = []

    def pick(self, options: int) -> int:
        if options == 1:
            return 0
        self.made.append(self._script[len(self.made)] if len(self.made) < len(self._script) else 0)
        self._widths.append(options)
        return self.made[-1]

    def next_script(self) -> list[int] | None:
        """Like an odometer: the last choice that has an option left takes it. None when all have been tried."""
        for place in reversed(range(len(self.made))):
            if self.made[place] + 1 < self._widths[place]:
                return [*self.made[:place], self.made[place] + 1]
        return None
