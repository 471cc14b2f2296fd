"""Why a call failed."""


class ReeltagError(Exception):
    def __init__(self, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.status = status
        """None if no reply came."""


class Unavailable(ReeltagError):
    """reeltag is down or busy. The same call may succeed later."""


class Refused(ReeltagError):
    """The request or its key is at fault."""


class NotFound(Refused):
    pass
