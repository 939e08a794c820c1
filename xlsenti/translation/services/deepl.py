"""The DeepL API, free or paid."""

from xlsenti.text.language import language_code
from xlsenti.translation.engine import EngineError, Profile, ThrottledError
from xlsenti.translation.services.client import Reply
from xlsenti.translation.services.service import Service

_TARGETS = {"EN": "EN-US", "PT": "PT-PT", "NO": "NB", "ZH-CN": "ZH-HANS", "ZH-TW": "ZH-HANT"}
_SOURCES = {"NO": "NB"}


class DeepLEngine(Service):
    # A character takes at most six bytes of JSON, so 20,000 stay under the limit of 128 KiB.
    usual = Profile(
        "deepl", "https://api.deepl.com", batch_characters=20_000, text_characters=20_000, workers=4, rate=10
    )
    key_variable = "DEEPL_API_KEY"

    def default_url(self) -> str:
        return "https://api-free.deepl.com" if self._key.endswith(":fx") else self.usual.address

    def request(self, texts: list[str]) -> list[str]:
        source, target = language_code(self.source).upper(), self.target.upper()
        body = {"text": texts, "source_lang": _SOURCES.get(source, source), "target_lang": _TARGETS.get(target, target)}
        reply = self.post("/v2/translate", texts, body, {"Authorization": f"DeepL-Auth-Key {self._key}"})
        return [item["text"] for item in reply["translations"]]

    def failure(self, reply: Reply, problem: str, texts: list[str]) -> EngineError:
        if reply.status == 456:
            return EngineError(f"the quota is spent, {problem}")
        if reply.status == 529:
            return ThrottledError(problem, reply.retry_after)
        return super().failure(reply, problem, texts)
