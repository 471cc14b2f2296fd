"""Errors that a user can act on. Each message names the cause and the remedy."""


class ReeltagError(Exception):
    """Becomes a problem document over HTTP, and one line on the command line."""

    status = 500
    title = "Internal error"

    @staticmethod
    def restored(status: int, title: str, detail: str) -> "ReeltagError":
        """An error that another process raised."""
        error = ReeltagError(detail)
        error.status, error.title = status, title
        return error


class Unauthorized(ReeltagError):
    status = 401
    title = "Not authenticated"


class Forbidden(ReeltagError):
    status = 403
    title = "Not allowed"


class NotFound(ReeltagError):
    status = 404
    title = "Not found"


class Conflict(ReeltagError):
    status = 409
    title = "Conflict"


class TooLarge(ReeltagError):
    status = 413
    title = "Past a limit"


class InvalidInput(ReeltagError):
    status = 422
    title = "Invalid input"


class UnreadableMedia(InvalidInput):
    title = "Unreadable media"


class TooManyRequests(ReeltagError):
    status = 429
    title = "Too many requests"


class Unavailable(ReeltagError):
    status = 503
    title = "Unavailable"
