"""Yandex Cloud Translate (v2)."""

import os

from xlsenti.translation.engine import Profile
from xlsenti.translation.services.service import Service


class YandexEngine(Service):
    usual = Profile(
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
        body = {
            "texts": texts,
            "sourceLanguageCode": self.source,
            "targetLanguageCode": self.target,
            "format": "PLAIN_TEXT",
        }
        if folder := os.environ.get("YANDEX_FOLDER_ID"):
            body["folderId"] = folder
        reply = self.post("/translate/v2/translate", texts, body, {"Authorization": f"Api-Key {self._key}"})
        return [item.get("text") for item in reply["translations"]]
