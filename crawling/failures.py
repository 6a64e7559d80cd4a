"""Why an address was not read, in words that a shop's admin understands."""

from enum import StrEnum


class Cause(StrEnum):
    BAD_ADDRESS = "bad address"
    PRIVATE = "private address"
    OUTSIDE = "outside the shop"
    ROBOTS = "forbidden by robots.txt"
    ACTION = "cart or account action"
    PASSWORD = "closed by a password"
    TOO_LARGE = "too large"
    REDIRECTS = "too many redirects"
    UNKNOWN_HOST = "unknown host"
    TLS = "bad certificate"
    UNREACHABLE = "unreachable"
    TIMEOUT = "timed out"
    SERVER_ERROR = "server error"
    PAUSED = "paused"


class FetchError(Exception):
    """An address gave no reply. The message is a whole sentence that names the cause."""

    def __init__(self, cause: Cause, message: str, retry_after: str | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        self.retry_after = retry_after

    @property
    def may_pass(self) -> bool:
        """Whether the same request could succeed later."""
        return self.cause in (Cause.UNREACHABLE, Cause.TIMEOUT, Cause.SERVER_ERROR, Cause.PAUSED)
