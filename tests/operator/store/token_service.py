"""A stand-in for AWS's token service, on loopback."""

from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs

from pagebinder.contract.status import stamp
from tests.operator.store.mock_s3 import fault
from tests.support.server import Server


def token_service(longest_hours=12, keys=("BORROWED", "s", "session"), life=None):
    """Lends the keys for as long as is asked, or for `life` seconds."""

    def answer(request):
        seconds = int(parse_qs(request.body.decode()).get("DurationSeconds", [3600])[0])
        if seconds > longest_hours * 3600:
            return fault(
                400, "ValidationError", "The requested DurationSeconds exceeds the MaxSessionDuration"
            )
        return f"""<Response xmlns="urn:sts"><Result><Credentials>
            <AccessKeyId>{keys[0]}</AccessKeyId><SecretAccessKey>{keys[1]}</SecretAccessKey>
            <SessionToken>{keys[2]}</SessionToken>
            <Expiration>{stamp(datetime.now(UTC) + timedelta(seconds=life or seconds))}</Expiration>
            </Credentials></Result></Response>"""

    return Server({"/": answer})
