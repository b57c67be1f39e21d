"""The web server that documents are fetched from. It runs in a pod, and the tests fill it with PUT.

Below /private/ it wants a bearer token, and below /proxied/ to be reached through itself as a proxy.
A document that was PUT with `?status=503` answers that, and one with `?status=0` keeps its readers waiting,
until it is PUT again. A POST is answered in the same way and recorded, and `?received` lists those to a path.
At /inject it is an admission webhook that gives a pod a sidecar.
"""

import json
import mimetypes
import os
import ssl
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

documents = {}
received = []
changed = threading.Condition()


def with_sidecar(review):
    """Answers an AdmissionReview. The sidecar's name sorts before the renderer's, and it never ends."""
    request = review["request"]
    (renderer,) = request["object"]["spec"]["containers"]
    sidecar = {name: renderer[name] for name in ("image", "imagePullPolicy", "securityContext")}
    sidecar |= {"name": "istio-proxy", "args": ["sleep", "inf"]}
    patch = json.dumps([{"op": "add", "path": "/spec/containers/-", "value": sidecar}]).encode()
    response = {"uid": request["uid"], "allowed": True, "patchType": "JSONPatch"}
    response["patch"] = b64encode(patch).decode()
    return {"apiVersion": review["apiVersion"], "kind": review["kind"], "response": response}


class Handler(BaseHTTPRequestHandler):
    is_tunnel = False

    def do_CONNECT(self):
        """As a proxy whose every tunnel leads back here."""
        self.is_tunnel, self.close_connection = True, False
        self.send_response(200)
        self.end_headers()

    def do_PUT(self):
        url = urlsplit(self.path)
        status = int(parse_qs(url.query).get("status", [200])[0])
        body = self.rfile.read(int(self.headers["Content-Length"]))
        with changed:
            documents[url.path] = status, body
            changed.notify_all()
        self.answer(200, b"")

    def do_POST(self):
        path, body = urlsplit(self.path).path, self.rfile.read(int(self.headers["Content-Length"]))
        if path == "/inject":
            self.answer(200, json.dumps(with_sidecar(json.loads(body))).encode(), "application/json")
            return
        status, content = documents.get(path, (204, b""))
        received.append(
            {"path": path, "headers": dict(self.headers), "body": body.decode(), "status": status}
        )
        self.answer(status, content)

    def do_GET(self):
        path = urlsplit(self.path).path
        if urlsplit(self.path).query.startswith("received"):
            return self.answer(200, json.dumps([call for call in received if call["path"] == path]).encode())
        if path.startswith("/private/") and self.headers["Authorization"] != f"Bearer {os.environ['TOKEN']}":
            return self.answer(401, b"who are you?")
        if path.startswith("/proxied/") and not self.is_tunnel:
            return self.answer(403, b"use the proxy")
        with changed:
            changed.wait_for(lambda: documents.get(path, (404,))[0])
        return self.answer(*documents.get(path, (404, b"")), mimetypes.guess_type(path)[0])

    def answer(self, status, body, media_type=None):
        self.send_response(status)
        self.send_header("Content-Type", media_type or "text/plain")
        self.send_header("Content-Length", str(len(body)))
        if status == 307:
            self.send_header("Location", body.decode())
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    secure = ThreadingHTTPServer(("", 8443), Handler)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("/site/site.crt", "/site/site.key")
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    threading.Thread(target=secure.serve_forever).start()
    ThreadingHTTPServer(("", 8080), Handler).serve_forever()
