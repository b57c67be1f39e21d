"""A small S3 store on loopback, with the habits of stores that cannot be run here. It checks no signature."""

import hashlib
from base64 import b64encode
from urllib.parse import parse_qs, unquote
from xml.etree import ElementTree

from tests.support.server import Reply, Server


def fault(status, code, message=""):
    return Reply(f"<Error><Code>{code}</Code><Message>{message}</Message></Error>", status)


class _AnyPath(dict):
    def __init__(self, answer):
        self.answer = answer

    def get(self, *_):
        return self.answer


class MockS3(Server):
    """Like Garage, it has no versions and answers NoSuchKey to deleting what is absent.

    `habit` sees each request first, and may answer it.
    """

    def __init__(self, habit=lambda _request: None, *, keeps_metadata=True):
        super().__init__()
        self.routes = _AnyPath(lambda request: habit(request) or self._answer(request))
        self.objects = {}
        self._keeps_metadata = keeps_metadata

    def _answer(self, request):
        key = request.path.split("/", 2)[2] if request.path.count("/") > 1 else ""
        if not key:
            return self._answer_for_bucket(request, parse_qs(request.query, keep_blank_values=True))
        if request.method == "PUT":
            return self._put(request, key)
        if key not in self.objects:
            return fault(404, "NoSuchKey")
        if request.method == "DELETE":
            del self.objects[key]
            return Reply()
        if tail := request.headers.get("Range", "").removeprefix("bytes=-"):
            return Reply(self.objects[key].body[-int(tail) :], 206)
        return self.objects[key]

    def _put(self, request, key):
        if source := request.headers.get("x-amz-copy-source"):
            self.objects[key] = self.objects[unquote(source).split("/", 2)[2]]
        else:
            marks = {name: value for name, value in request.headers.items() if name.startswith("x-amz-meta-")}
            self.objects[key] = Reply(request.body, headers=marks if self._keeps_metadata else {})
        return Reply()

    def _answer_for_bucket(self, request, query):
        if "versions" in query:
            return fault(501, "NotImplemented")
        if "delete" in query:
            keys = [key.text for key in ElementTree.fromstring(request.body).iterfind(".//{*}Key")]
            absent = [key for key in keys if not self.objects.pop(key, None)]
            return f"<DeleteResult>{fault(404, 'NoSuchKey').body * len(absent)}</DeleteResult>"
        if "list-type" not in query:
            return Reply()
        # Two to a page.
        after = query.get("continuation-token", [""])[0]
        keys = sorted(key for key in self.objects if key.startswith(query["prefix"][0]) and key > after)
        page = "".join(f"<Contents><Key>{key}</Key></Contents>" for key in keys[:2])
        if len(keys) > 2:
            page += f"<IsTruncated>true</IsTruncated><NextContinuationToken>{keys[1]}</NextContinuationToken>"
        return f"<ListBucketResult>{page}</ListBucketResult>"


def object_lock(request):
    """As AWS under a default retention, refuses a PUT that has no checksum."""
    checksum = b64encode(hashlib.md5(request.body).digest()).decode()
    if request.method == "PUT" and request.body and request.headers.get("Content-MD5") != checksum:
        return fault(400, "InvalidRequest", "Content-MD5 is required with Object Lock parameters")
    return None
