"""Loopback servers that follow each service's documented requests, replies and limits, and fail on demand.

They "translate" by swapping case, so a row that is misplaced, cut or left alone always shows.
"""

import html
import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

KEY = "s3cret-Key/0123456789"
KEY_VARIABLES = {name: f"{name.upper()}_API_KEY" for name in ("google", "deepl", "yandex", "libre", "openai")}
SERVICES = [*KEY_VARIABLES, "google-web"]

Parsed = tuple[list[str], Callable[[list[str]], Any]]
"""A request's texts, and what makes the body of the reply from their translations."""


class Refusal(Exception):
    """A status and its message."""


@dataclass
class Request:
    path: str
    query: dict[str, list[str]]
    headers: Any
    size: int
    body: Any


def _require(condition: object, status: int, message: str) -> None:
    if not condition:
        raise Refusal(status, message)


def _error_body(service: str, status: int, message: str) -> dict[str, Any]:
    return {
        "deepl": {"message": message},
        "yandex": {"code": {400: 3, 401: 16, 429: 8}.get(status, 2), "message": message, "details": []},
        "libre": {"error": message},
        "openai": {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": None}},
    }.get(service, {"error": {"code": status, "message": message}})


def _google(request: Request, server: "StandIn") -> Parsed:
    key, texts = request.headers["X-Goog-Api-Key"], request.body["q"]
    _require(request.path == "/language/translate/v2", 404, "Not found")
    _require(key == KEY, 400, f"API key not valid: {key}")
    _require(len(texts) <= 128 and request.size <= 100_000, 400, "Too many text segments")
    _require(request.body["source"] and request.body["target"], 400, "Invalid Value")
    encode = str if request.body.get("format") == "text" else html.escape
    return texts, lambda made: {"data": {"translations": [{"translatedText": encode(text)} for text in made]}}


def _deepl(request: Request, server: "StandIn") -> Parsed:
    key, texts = request.headers["Authorization"], request.body["text"]
    _require(request.path == "/v2/translate", 404, "Not found")
    _require(key == f"DeepL-Auth-Key {KEY}", 403, f"Wrong key: {key}")
    _require(request.size <= 128 * 1024, 413, "Request too large")
    _require(len(texts) <= 50, 400, "Too many texts")
    languages = request.body["source_lang"] in ("EN", "TR") and request.body["target_lang"] in ("EN-US", "TR")
    _require(languages, 400, "Value for 'target_lang' not supported.")
    return texts, lambda made: {"translations": [{"detected_source_language": "EN", "text": text} for text in made]}


def _yandex(request: Request, server: "StandIn") -> Parsed:
    key, texts = request.headers["Authorization"], request.body["texts"]
    _require(request.path == "/translate/v2/translate", 404, "Not found")
    _require(key == f"Api-Key {KEY}", 401, f"Unknown api key '{key}'")
    _require(sum(map(len, texts)) <= 10_000, 400, "The texts are too long")
    _require(request.body["format"] == "PLAIN_TEXT", 400, "Bad request")
    _require("folderId" not in request.body, 400, "Specified folder ID does not match with service account folder ID")
    for side in ("source", "target"):
        code = request.body[f"{side}LanguageCode"]
        _require(code in ("en", "tr", "no", "zh"), 400, f"unsupported {side}_language_code: {code}")
    return texts, lambda made: {"translations": [{"text": text} if text else {} for text in made]}


def _libre(request: Request, server: "StandIn") -> Parsed:
    fields = request.body or {name: values[0] for name, values in request.query.items()}
    is_batch = isinstance(fields["q"], list)
    texts = fields["q"] if is_batch else [fields["q"]]
    _require(request.path == "/translate", 404, "Not found")
    _require(fields.get("api_key", KEY) == KEY, 403, f"Invalid API key {fields.get('api_key')}")
    for code in (fields["source"], fields["target"]):
        _require(code in ("en", "tr", "de", "nb", "pt-BR", "zh", "zt"), 400, f"{code} is not supported")
    for size, limit in [(len(texts), server.batch_limit), *((len(text), server.char_limit) for text in texts)]:
        _require(not limit or size <= limit, 400, f"Invalid request: request ({size}) exceeds text limit ({limit})")
    return texts, lambda made: {"translatedText": made if is_batch else made[0]}


def _openai(request: Request, server: "StandIn") -> Parsed:
    key, (system, user) = request.headers["Authorization"], request.body["messages"]
    _require(request.path == "/chat/completions", 404, "Not found")
    _require(key in (None, f"Bearer {KEY}"), 401, f"Incorrect API key provided: {key}")
    _require(request.body["model"] and system["role"] == "system", 404, "No such model")
    _require(len(system["content"] + user["content"]) <= 4_000, 400, "context_length_exceeded")
    _require("response_format" not in request.body or "JSON" in system["content"], 400, "The prompt must ask for JSON")
    for name in server.unknown_parameters:
        _require(name not in request.body, 400, f"Unsupported parameter: '{name}'")
    numbered = json.loads(user["content"])

    def reply(made: list[str]) -> Any:
        content = server.chat(json.dumps(dict(reversed(list(zip(numbered, made, strict=False))))))
        return {"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": "stop"}]}

    return list(numbered.values()), reply


def _google_web(request: Request, server: "StandIn") -> Parsed:
    _require(request.path == "/m" and request.query["sl"] and request.query["tl"], 404, "Not found")
    _require(len(request.query["q"][0]) < 5_000, 400, "Too long")
    box = '<div class="result-container">{}</div>'
    return request.query["q"], lambda made: f"<html>{''.join(box.format(html.escape(text)) for text in made)}</html>"


_APIS = dict(zip(SERVICES, (_google, _deepl, _yandex, _libre, _openai, _google_web), strict=True))


@dataclass
class StandIn:
    """`fault` is asked about each valid request, and `faults` are used up before it. See `_Handler` for their forms."""

    service: str
    latency: float = 0
    faults: list[Any] = field(default_factory=list)
    fault: Callable[[list[str]], Any] = lambda texts: None
    batch_limit: int = 0
    char_limit: int = 0
    unknown_parameters: tuple[str, ...] = ()
    chat: Callable[[str], str] = str
    translation: Callable[[str], str] = str.swapcase

    def __post_init__(self) -> None:
        self.addresses: list[str] = []
        self.received: list[list[str]] = []
        self.answered: list[str] = []
        self.closing = threading.Event()
        self.lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"stand_in": self}))
        self._server.socket.listen(64)
        self._server.handle_error = lambda *_: None  # clients hang up on stalls
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    @property
    def sent(self) -> list[str]:
        return [text for texts in self.received for text in texts]

    def close(self) -> None:
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    stand_in: StandIn

    def do_POST(self) -> None:
        server, address = self.stand_in, urlsplit(self.path)
        data = self.rfile.read(int(self.headers["Content-Length"] or 0))
        request = Request(address.path, parse_qs(address.query), self.headers, len(data), data and json.loads(data))
        server.addresses.append(self.path)
        server.closing.wait(server.latency)
        try:
            texts, reply = _APIS[server.service](request, server)
        except Refusal as refusal:
            return self._refuse(*refusal.args)
        with server.lock:
            server.received.append(texts)
            fault = server.faults.pop(0) if server.faults else server.fault(texts)
            server.answered += texts if fault is None else []
        return self._answer(fault, list(map(server.translation, texts)), reply)

    do_GET = do_POST

    def _answer(self, fault: Any, made: list[str], reply: Callable[[list[str]], Any]) -> None:
        match fault:
            case None:
                self._send(200, reply(made))
            case int():
                key = KEY if self.stand_in.service in KEY_VARIABLES else ""
                self._refuse(fault, f"Trouble for {key}")
            case tuple():
                self._send(*fault)
            case "empty":
                self._send(200, reply([""] * len(made)))
            case "short":
                self._send(200, reply(made[1:]))
            case "garbage":
                self._send(200, "<html>Sign in to the hotel's network</html>")
            case "key":
                self._send(200, reply([KEY] * len(made)))
            case "stall":
                self.stand_in.closing.wait()
            case "drip":
                self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n")
                while not self.stand_in.closing.wait(0.02):
                    self.wfile.write(b" ")
            case "half":
                self._send(200, reply(made), missing=9)
        self.close_connection = fault in ("cut", "half", "stall", "drip")

    def _refuse(self, status: int, message: str) -> None:
        self._send(status, _error_body(self.stand_in.service, status, message))

    def _send(self, status: int, body: Any, headers: dict[str, str] | None = None, missing: int = 0) -> None:
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": str(len(data)), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data[: len(data) - missing])

    def log_message(self, *arguments: Any) -> None:
        pass
