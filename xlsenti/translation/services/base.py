"""The HTTP client and the base classes of the engines that call a web service."""

import ipaddress
import json
import logging
import math
import os
import re
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from typing import Any, ClassVar
from urllib.parse import quote, urlsplit

import requests
from requests.adapters import HTTPAdapter

from xlsenti.errors import InputError
from xlsenti.text.language import language_code
from xlsenti.translation.engines import (
    BatchError,
    EngineError,
    Profile,
    TemporaryError,
    ThrottledError,
    TimedOutError,
    TooLargeError,
)

log = logging.getLogger(__name__)

_SECRET_LENGTH = 8  # local servers are often given a word for a key, which a translation may well contain
_SMALLEST_REQUEST = 100
_SETUP_FAULT = re.compile(r"api.?key|not supported|unsupported|not available|language pair|invalid value", re.I)
"""Matches a complaint about the key or the languages, which smaller batches would not cure."""
_REGION = re.compile(r"(?<!^zh)-(?:[A-Z]{2}|\d{3})$")  # in Chinese, a region stands for a script
_LARGEST_REPLY = 8_000_000


@dataclass(frozen=True)
class Reply:
    status: int
    text: str
    retry_after: float


class Client:
    """Sends requests to the address `url`, with a time-out, no redirects and no secret in errors. Thread-safe."""

    def __init__(self, url: str, timeout: float) -> None:
        self.url = url.strip().rstrip("/")
        self.host = _host(self.url)
        self.is_local = _is_loopback(self.host)
        self._timeout = timeout
        self._session = requests.Session()
        self._session.trust_env = not self.is_local  # text for this machine never goes to a proxy
        self._session.auth = lambda request: request  # or ~/.netrc would replace the key
        self._session.mount(self.url, HTTPAdapter(pool_maxsize=64))
        weakref.finalize(self, self._session.close)

    def get(self, path: str, query: Mapping[str, str]) -> Reply:
        return self._request("GET", path, params=query)

    def post(self, path: str, body: object, headers: Mapping[str, str]) -> Reply:
        data = json.dumps(body, ensure_ascii=False).encode()
        return self._request("POST", path, data=data, headers={"Content-Type": "application/json", **headers})

    def _request(self, method: str, path: str, **arguments: Any) -> Reply:
        url = self.url.removesuffix(path) + path  # the user may have given the whole address
        body = bytearray()
        # The library's own errors may quote the request, so they are neither shown nor chained.
        try:
            with self._session.request(
                method, url, timeout=self._timeout, allow_redirects=False, stream=True, **arguments
            ) as response:
                for chunk in response.iter_content(1 << 16):
                    body += chunk
                    if len(body) > _LARGEST_REPLY:
                        raise BatchError("the reply was far too long")
        except requests.Timeout:
            raise TimedOutError(self._timeout) from None
        except requests.exceptions.SSLError as error:
            if "CERTIFICATE" in str(error) or "WRONG_VERSION" in str(error):
                raise EngineError(f"there is no trusted HTTPS at {self.host}; check `url=`") from None
            raise TemporaryError(f"the secure connection to {self.host} failed") from None
        except requests.RequestException:
            raise TemporaryError(f"the connection to {self.host} was refused or cut") from None
        wait = seconds_to_wait(response.headers.get("Retry-After"))
        return Reply(response.status_code, body.decode(errors="replace"), wait)


class Service(ABC):
    """An engine that calls a web service. It handles the key, the address and the meaning of HTTP statuses.

    A subclass gives its address and limits in `defaults`, and implements `request`.

    Parameters
    ----------
    url : str, optional
        The base address, in place of the service's own.
    timeout : float, optional
        The seconds to wait for one reply.
    """

    defaults: ClassVar[Profile]
    key_variable: ClassVar[str] = ""
    needs_key = True

    def __init__(self, *, url: str | None = None, timeout: float | None = None) -> None:
        self._key = os.environ.get(self.key_variable, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise InputError(f"{self.key_variable} holds spaces or other characters that no key has; set it again")
        if url and self._reveals_key(url):
            raise InputError(f"`url=` holds the key; leave that to {self.key_variable}")
        timeout = timeout or self.defaults.timeout or 30
        self.client = Client(self.default_url() if url is None else url, timeout)
        self.profile = replace(
            self.defaults, address=self.client.url if url else self.defaults.address, timeout=timeout
        )
        if self._key and not self.client.is_local and not self.client.url.lower().startswith("https:"):
            log.warning("%s goes to %s unencrypted; use https if it has that", self.key_variable, self.client.host)

    def default_url(self) -> str:
        """Return where requests go when no address is given. The cache is keyed by the address in `defaults`."""
        return self.defaults.address

    @abstractmethod
    def request(self, texts: list[str]) -> Sequence[str | None]:
        """Make one request. A reply of the wrong shape may raise any error that parsing it raises."""

    def translate(self, texts: Sequence[str]) -> Sequence[str | None]:
        if self.needs_key and not self._key:
            raise InputError(f"the {self.profile.name} engine needs a key; set {self.key_variable}")
        encodable = [text.encode(errors="replace").decode() for text in texts]  # without lone surrogates
        try:
            translations = self.request(encodable)
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
            raise BatchError("the reply was not in the service's format") from None
        if self._reveals_key(str(translations)) and not self._reveals_key(str(texts)):
            raise BatchError("the reply held the key")
        return translations

    def post(self, path: str, texts: list[str], body: object, headers: Mapping[str, str]) -> Any:
        """Post a request for these texts, and return the JSON of the reply."""
        return json.loads(self.body_of(self.client.post(path, body, headers), texts))

    def body_of(self, reply: Reply, texts: list[str]) -> str:
        """Return the body of a successful reply, or raise the error that it stands for."""
        if reply.status == 200:
            return reply.text
        wait = f", and asks for a wait of {reply.retry_after:.0f} s" if reply.retry_after else ""
        raise self.failure(reply, f"HTTP {reply.status}{self._explanation(reply)}{wait}", texts)

    def failure(self, reply: Reply, problem: str, texts: list[str]) -> EngineError:
        """Choose the error for an unsuccessful reply. `problem` describes it without the key. Subclasses add cases."""
        match reply.status:
            case 429:
                return ThrottledError(f"too many requests, {problem}", reply.retry_after)
            case status if status == 408 or status >= 500:
                return TemporaryError(problem, reply.retry_after)
            case 413 | 414:
                return self.too_large(problem, texts)
            case 401 | 403:
                return self._refusal(problem)
            case 400 | 422 if not _SETUP_FAULT.search(reply.text):
                return BatchError(problem)
            case 400 | 422:
                return self._refusal(problem) if "key" in problem.lower() else EngineError(problem)
            case status if status < 300:
                return BatchError(f"the reply was empty, {problem}")
            case status if status < 400:
                return EngineError(f"{problem}; redirects are not followed, so give `url=` the final address")
        return EngineError(f"{problem}; check `url=` and the engine's other options")

    def _refusal(self, problem: str) -> EngineError:
        remedy = f"check the key in {self.key_variable}" if self.key_variable else "try later, or another engine"
        return EngineError(f"access was refused, {problem}; {remedy}")

    def too_large(self, problem: str, texts: list[str]) -> EngineError:
        """Make the error that asks for requests of half the size."""
        half = sum(map(len, texts)) // 2
        if half < _SMALLEST_REQUEST:
            return BatchError(problem)
        return TooLargeError(problem, replace(self.profile, batch_characters=half))

    def _explanation(self, reply: Reply) -> str:
        """Return the service's own message on one line, without the key. That of a 401 may quote parts of the key."""
        with suppress(ValueError, LookupError, AttributeError, TypeError, RecursionError):
            body = json.loads(reply.text)
            error = body.get("error", body)
            message = error if isinstance(error, str) else error["message"]
            for form in filter(None, (self._key, quote(self._key, safe=""))):
                message = message.replace(form, "[key]")
            line = "".join(filter(str.isprintable, " ".join(message.split())))
            return f" ({line[:200]})" if line and reply.status != 401 else ""
        return ""

    def _reveals_key(self, text: str) -> bool:
        return len(self._key) >= _SECRET_LENGTH and self._key in text


class TranslationService(Service):
    """A service that translates from the language `source` to the language `target`."""

    def __init__(self, source: str, target: str, *, url: str | None = None, timeout: float | None = None) -> None:
        super().__init__(url=url, timeout=timeout)
        self.source, self.target = source, target

    def languages(self, codes: Mapping[str, str]) -> tuple[str, str]:
        """Return the service's codes for the two languages. `codes` maps the variants it knows to its own codes.

        Any other variant is left out, except the target's script: a refusal is better than text in another one.
        """
        source = self.source if self.source in codes else language_code(self.source)
        target = self.target if self.target in codes else _REGION.sub("", self.target)
        return codes.get(source, source), codes.get(target, target)


def seconds_to_wait(retry_after: str | None) -> float:
    """Parse a Retry-After header, which is a number or a date. A missing or invalid one gives 0."""
    wait = 0.0
    with suppress(ValueError, OverflowError):
        wait = parsedate_to_datetime(retry_after or "").timestamp() - time.time()
    with suppress(ValueError):
        wait = float(retry_after or "")
    return wait if 0 < wait < math.inf else 0


def _host(url: str) -> str:
    """Return the address's host. No message repeats the address, which may hold a secret."""
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = "@" not in parts.netloc and not re.search(r"[?#\s\\]", url)
        if is_plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    raise InputError(
        "`url=` must look like https://host:port/path, with no password or query; keys go in the environment"
    )


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
