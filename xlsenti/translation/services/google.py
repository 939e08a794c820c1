"""Google Cloud Translation, Basic edition (v2)."""

import re

from xlsenti.translation.engine import EngineError, Profile, ThrottledError
from xlsenti.translation.services.client import Reply
from xlsenti.translation.services.service import Service


class GoogleEngine(Service):
    # 20 full requests a second are the default quota of 6 million characters a minute.
    usual = Profile("google", "https://translation.googleapis.com", batch_texts=128, workers=8, rate=20)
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
