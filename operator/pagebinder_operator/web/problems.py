"""Every reason that is answered over HTTP, with its status code."""

from enum import StrEnum

from pagebinder.contract.errors import Reason


class Refusal(StrEnum):
    """What is wrong with a request, as against a conversion."""

    BAD_REQUEST = "BadRequest"
    UNAUTHORIZED = "Unauthorized"
    FORBIDDEN = "Forbidden"
    NOT_FOUND = "NotFound"
    METHOD_NOT_ALLOWED = "MethodNotAllowed"
    REQUEST_TIMEOUT = "RequestTimeout"
    NOT_FINISHED = "NotFinished"
    GONE = "Gone"
    INTERNAL_ERROR = "InternalError"
    QUEUE_FULL = "QueueFull"
    UNAVAILABLE = "Unavailable"


REASONS_BY_CODE: dict[int, tuple[Reason | Refusal, ...]] = {
    400: (Refusal.BAD_REQUEST,),
    401: (Refusal.UNAUTHORIZED,),
    403: (Refusal.FORBIDDEN, Reason.SECRET_NOT_ALLOWED, Reason.ADDRESS_BLOCKED),
    404: (Refusal.NOT_FOUND,),
    405: (Refusal.METHOD_NOT_ALLOWED,),
    408: (Refusal.REQUEST_TIMEOUT,),
    409: (Refusal.NOT_FINISHED, Reason.OUTPUT_CONFLICT),
    410: (Refusal.GONE,),
    413: (Reason.SOURCE_TOO_LARGE,),
    422: (
        Reason.INVALID_SPEC,
        Reason.REFERENCE_NOT_FOUND,
        Reason.SOURCE_EMPTY,
        Reason.SOURCE_NOT_HTML,
        Reason.UNEXPECTED_PAGE,
        Reason.ASSET_MISSING,
        Reason.GLYPH_MISSING,
        Reason.LINK_BROKEN,
        Reason.CONTENT_CLIPPED,
        Reason.CONTENT_SHRUNK,
        Reason.NOT_SUPPORTED,
        Reason.SCRIPT_ERROR,
        Reason.NOT_CONFORMANT,
        Reason.DATA_INVALID,
        Reason.TEMPLATE_ERROR,
        Reason.RECORDS_FAILED,
    ),
    500: (Refusal.INTERNAL_ERROR, Reason.RENDER_FAILED, Reason.OUT_OF_MEMORY),
    502: (Reason.SOURCE_UNREACHABLE,),
    503: (Refusal.UNAVAILABLE, Refusal.QUEUE_FULL, Reason.STORAGE_UNAVAILABLE),
    504: (Reason.WAIT_TIMEOUT, Reason.DEADLINE_EXCEEDED),
}
_CODES: dict[str, int] = {reason: code for code, reasons in REASONS_BY_CODE.items() for reason in reasons}
# The first reason of each of these codes is a general one.
_CODES_PASSED_ON = (400, 401, 403, 404, 405, 413, 422)


class ProblemError(Exception):
    def __init__(self, reason: str, message: str) -> None:
        super().__init__(f"{reason}: {message}")
        self.reason = reason
        self.message = message
        # A later release of the operator may know more reasons.
        self.code = _CODES.get(reason, 500)

    @classmethod
    def with_code(cls, code: int | None, message: str) -> "ProblemError":
        """Makes the error for a status code that the API server or the router answered."""
        if code is not None and code in _CODES_PASSED_ON:
            return cls(REASONS_BY_CODE[code][0], message)
        return cls(Refusal.UNAVAILABLE, message)
