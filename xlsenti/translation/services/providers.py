"""The engines for Google, DeepL, Yandex and LibreTranslate."""

import os
import re
from dataclasses import replace
from types import FunctionType, SimpleNamespace

from xlsenti.errors import InputError
from xlsenti.text.language import language_code
from xlsenti.translation.engines import BatchError, EngineError, Profile, ThrottledError, TooLargeError
from xlsenti.translation.services.base import Reply, TranslationService

_GOOGLE_CODES = {
    "he": "iw",
    "jv": "jw",
    "nb": "no",
    "zh": "zh-CN",
    "zh-Hans": "zh-CN",
    "zh-Hant": "zh-TW",
    "zh-TW": "zh-TW",
}
_DEEPL_TARGETS = {"EN": "EN-US", "PT": "PT-PT", "NO": "NB", "ZH-CN": "ZH-HANS", "ZH-TW": "ZH-HANT"}
_DEEPL_SOURCES = {"NO": "NB"}
_YANDEX_CODES = {"nb": "no", "pt-BR": "pt-BR", "zh-CN": "zh", "zh-Hans": "zh"}
_LIBRE_CODES = {"no": "nb", "pt-BR": "pt-BR", "zh-CN": "zh", "zh-Hans": "zh", "zh-Hant": "zt", "zh-TW": "zt"}
_LIBRE_LIMIT = re.compile(r"\((\d+)\) exceeds (?:text|character) limit \(([1-9]\d*)\)")
_LIBRE_RATE = re.compile(r"([1-9]\d*) per ([1-9]\d*)? ?(second|minute|hour|day)")
_SECONDS = {"second": 1, "minute": 60, "hour": 3_600, "day": 86_400}


class GoogleEngine(TranslationService):
    """Google Cloud Translation, Basic edition (v2)."""

    # 20 full requests a second are the default quota of 6 million characters a minute.
    defaults = Profile("google", "https://translation.googleapis.com", batch_texts=128, workers=8, rate=20)
    key_variable = "GOOGLE_API_KEY"

    def request(self, texts: list[str]) -> list[str]:
        body = {"q": texts, "source": self.source, "target": self.target, "format": "text"}
        reply = self.post("/language/translate/v2", texts, body, {"X-Goog-Api-Key": self._key})
        return [item["translatedText"] for item in reply["data"]["translations"]]

    def failure(self, reply: Reply, problem: str, texts: list[str]) -> EngineError:
        if reply.status in (403, 429) and re.search(r"daily ?limit|per day", reply.text, re.I):
            return EngineError(f"the daily quota is spent, {problem}")
        if reply.status == 403 and re.search(r"rate ?limit", reply.text, re.I):
            return ThrottledError(problem, reply.retry_after)
        return super().failure(reply, problem, texts)


class GoogleWebEngine(TranslationService):
    """Google Translate's web page, which needs no key, through deep-translator."""

    # The text travels in the address, where a character takes up to nine bytes.
    defaults = Profile(
        "google-web", "https://translate.google.com", batch_texts=1, text_characters=1_800, workers=4, rate=5
    )
    needs_key = False

    def __init__(self, source: str, target: str, *, url: str | None = None, timeout: float | None = None) -> None:
        from deep_translator import GoogleTranslator
        from deep_translator.exceptions import LanguageNotSupportedException

        super().__init__(source, target, url=url, timeout=timeout)
        self._codes = self.languages(_GOOGLE_CODES)
        try:
            GoogleTranslator(*self._codes)
        except LanguageNotSupportedException:
            raise InputError(f"google-web cannot translate {source!r} to {target!r}; choose another engine") from None
        if self._codes[0] == self._codes[1]:
            raise InputError(f"{source!r} and {target!r} are one language to google-web; choose another engine")
        # deep-translator calls `requests.get` with no time-out and hides the status. This copy of its method calls
        # `_get` instead, and leaves the library as it is for the rest of the process.
        method = GoogleTranslator.translate
        self._translate = FunctionType(
            method.__code__, method.__globals__ | {"requests": SimpleNamespace(get=self._get)}
        )

    def request(self, texts: list[str]) -> list[str | None]:
        from deep_translator import GoogleTranslator
        from deep_translator.exceptions import TranslationNotFound

        try:
            # An instance holds the text that it is working on, so threads must not share one.
            return [self._translate(GoogleTranslator(*self._codes), text) for text in texts]
        except TranslationNotFound:
            raise BatchError("the page held no translation") from None

    def _get(self, url: str, params: dict[str, str], proxies: None) -> SimpleNamespace:
        page = self.body_of(self.client.get("/m", params), [params["q"]])
        return SimpleNamespace(status_code=200, text=page, close=lambda: None)


class DeepLEngine(TranslationService):
    """The DeepL API, free or paid."""

    # A character takes at most six bytes of JSON, so 20,000 stay under the limit of 128 KiB.
    defaults = Profile(
        "deepl", "https://api.deepl.com", batch_characters=20_000, text_characters=20_000, workers=4, rate=10
    )
    key_variable = "DEEPL_API_KEY"

    def default_url(self) -> str:
        return "https://api-free.deepl.com" if self._key.endswith(":fx") else self.defaults.address

    def request(self, texts: list[str]) -> list[str]:
        source, target = language_code(self.source).upper(), self.target.upper()
        body = {
            "text": texts,
            "source_lang": _DEEPL_SOURCES.get(source, source),
            "target_lang": _DEEPL_TARGETS.get(target, target),
        }
        reply = self.post("/v2/translate", texts, body, {"Authorization": f"DeepL-Auth-Key {self._key}"})
        return [item["text"] for item in reply["translations"]]

    def failure(self, reply: Reply, problem: str, texts: list[str]) -> EngineError:
        if reply.status == 456:
            return EngineError(f"the quota is spent, {problem}")
        if reply.status == 529:
            return ThrottledError(problem, reply.retry_after)
        return super().failure(reply, problem, texts)


class YandexEngine(TranslationService):
    """Yandex Cloud Translate (v2)."""

    defaults = Profile(
        "yandex",
        "https://translate.api.cloud.yandex.net",
        batch_texts=1_000,
        batch_characters=10_000,
        text_characters=10_000,
        workers=4,
        rate=18,  # the quota is 20, and requests do not arrive evenly
    )
    key_variable = "YANDEX_API_KEY"

    def request(self, texts: list[str]) -> list[str | None]:
        source, target = self.languages(_YANDEX_CODES)
        body = {"texts": texts, "sourceLanguageCode": source, "targetLanguageCode": target, "format": "PLAIN_TEXT"}
        if folder := os.environ.get("YANDEX_FOLDER_ID"):
            body["folderId"] = folder
        reply = self.post("/translate/v2/translate", texts, body, {"Authorization": f"Api-Key {self._key}"})
        return [item.get("text") for item in reply["translations"]]

    def failure(self, reply: Reply, problem: str, texts: list[str]) -> EngineError:
        if reply.status == 400 and "folder" in reply.text.lower():
            return EngineError(f"{problem}; unset YANDEX_FOLDER_ID, as an API key has its own folder")
        return super().failure(reply, problem, texts)


class LibreEngine(TranslationService):
    """LibreTranslate, by default on this machine."""

    # A server on a CPU takes long over a full batch. Its limits are its operator's, and are learnt from its refusals.
    defaults = Profile("libre", "http://localhost:5000", workers=8, timeout=60)
    key_variable = "LIBRE_API_KEY"
    needs_key = False

    def request(self, texts: list[str]) -> list[str]:
        source, target = self.languages(_LIBRE_CODES)
        body = {"q": texts, "source": source, "target": target, "format": "text"}
        if self._key:
            body["api_key"] = self._key
        translations: list[str] = self.post("/translate", texts, body, {})["translatedText"]
        return translations

    def failure(self, reply: Reply, problem: str, texts: list[str]) -> EngineError:
        if reply.status == 403 and re.search("violation|banned|too many", reply.text, re.I):
            remedy = "wait until the ban ends, and then lower `rate=`"
            return EngineError(f"the server has banned this address for too many requests, {problem}; {remedy}")
        if reply.status == 429 and (found := _LIBRE_RATE.search(reply.text)):
            # Each further 429 counts towards a ban, so wait for the next period and then keep under the stated rate.
            period = int(found[2] or 1) * _SECONDS[found[3]]
            rate = 0.95 * int(found[1]) / period if period <= _SECONDS["minute"] else None
            return ThrottledError(f"too many requests, {problem}", reply.retry_after or period, rate)
        if reply.status != 400 or not (found := _LIBRE_LIMIT.search(reply.text)):
            return super().failure(reply, problem, texts)
        # The message is the same whether the number of texts, one text or, in older servers, their sum is too large.
        size, limit = map(int, found.groups())
        if size == len(texts):
            return TooLargeError(problem, replace(self.profile, batch_texts=limit))
        if size in map(len, texts):
            return TooLargeError(problem, replace(self.profile, text_characters=limit))
        return TooLargeError(problem, replace(self.profile, batch_characters=limit))
