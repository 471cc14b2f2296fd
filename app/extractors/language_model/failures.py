"""How asking the language model can end."""

from enum import StrEnum

from app.errors import Unavailable


class Outcome(StrEnum):
    ANSWERED = "answered"
    TIMED_OUT = "timed-out"
    UNREACHABLE = "unreachable"
    BUSY = "busy"
    REFUSED = "refused"
    UNREADABLE = "unreadable"
    # These three make no call.
    REUSED = "reused"
    LIMITED = "limited"
    PAUSED = "paused"


FAILURES = Outcome.TIMED_OUT, Outcome.UNREACHABLE, Outcome.BUSY, Outcome.REFUSED, Outcome.UNREADABLE


class CallFailed(Unavailable):
    def __init__(self, outcome: Outcome, message: str, pause: float = 0) -> None:
        """`pause` is for how many seconds the service wants no call."""
        super().__init__(message)
        self.outcome, self.pause = outcome, pause
