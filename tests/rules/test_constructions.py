"""Constructions in the language files, the choice between three classes, and `detail`."""

import csv
import io
import pickle
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlsenti import InputError, classify, classify_files, classify_frame
from xlsenti.rules.classifier import load_rules

CLASSES = {"+": {"positive"}, "-": {"negative"}, "0": {"neutral"}, "~": {"neutral", "negative"}}
TURKISH = [
    ("- Şifremi değiştiremiyorum", "inability"),
    ("- Para gönderemiyorum", None),
    ("- Hattımı aktifleştiremiyorum", "inability"),
    ("- Neden hala görüntüleyemiyorum", "inability"),
    ("- Maaş promosyonum ödenmedi", None),
    ("- Param yatmadı", None),
    ("- Tapu harcım hesaplanmadı", "not-done"),
    ("+ Kitabı elimden bırakamadım", None),
    ("~ Mağduriyetimin giderilmesini talep ediyorum", "request"),
    ("~ Hızlı bir çözüm bekliyorum", None),
    ("~ Sorunsuz çalışmasını istiyorum", "request"),
    ("~ Daha kullanışlı bir menü tasarlayın", "demand"),
    ("~ Arayüz şık olmalı", "demand"),
    ("~ Lütfen daha sağlam kutu", "plea"),
    ("+ Harika bir film mutlaka izleyin", None),
    ("- Nedir bu sorun neden çözülemiyor", None),
    ("- Ne berbat ne iğrenç bir uygulama", "exclamation"),
    ("- Bu ne rezalet ne biçim uygulama", None),
    ("+ Ne güzel ne harika bir gün", "exclamation"),
    ("- Ne hızlı ne de kaliteli", "nor"),
    ("- Sağlam olsaydı tavsiye ederdim", "counterfactual"),
    ("0 İyi çıkarsa yine alırım", "consequence"),
    ("0 Sorun yaşayan var mı?", "inquiry"),
    ("+ Şirket kârını artırdı", "rise"),
    ("- İşsizlik arttı", "bad-quantity"),
    ("+ Enflasyon geriledi", "fall"),
    ("- İhracat geriledi", "good-quantity"),
    ("+ İhracat geçen yılın aynı ayına göre yüzde 12 artarak 20 milyar dolara yükseldi", "rise"),
    ("- Borsa düştü dolar yükseldi", "bad-quantity"),
    ("- Satış baskısı arttı", "rise"),
    ("- Artan maliyetler", "rise"),
    ("- Enflasyon yüzde 65'e çıktı", "reached"),
    ("0 Altın fiyatları düşer mi?", None),
    ("- Diğer bankalar daha hızlı", "rival"),
    ("+ Diğer bankalardan daha hızlı", None),
    ("0 İyi günler, şubeniz cumartesi açık mı? Teşekkürler", "courtesy"),
    ("+ Teşekkürler", None),
    ("+ Sıkıntımı dün akşam giderdiler", "remedy"),
    ("0 Ağrı derneği ikinci katta", "compound"),
    ("+ mük", None),
    ("+ Eşime aldım, bayıldı", None),
    ("+ güzel beğendim öneririm yine de", None),
    ("0 İyidere Rize'nin ilçesidir.", None),
    ("0 Temizdere Belediyesi yarın açık", "proper-name"),
    ("0 Toplantıya Ahmet Güzel de katıldı", "proper-name"),
    ("+ Otelin Manzarası Güzel", None),
    ("+ bu otel bence Çok Güzel bir yer", None),
    ("+ Çok eğleniyoruz??", None),
    ("0 Hangisi kaliteli?", "open-question"),
    ("- Kış günü düğün mü olur", "rhetorical"),
    ("- Neden her gün yazıyorsunuz", "reproach"),
    ("- Beni reklamlarınızda oynatmayın", "prohibition"),
    ("+ Seneye yine burada konaklayacağız", "loyalty"),
    ("0 Yarın burada konaklayacağız", None),
    ("+ Dökülme falan yok", "negative-verb"),
    ("- İşsizlik son iki yılın zirvesinde", "rise"),
    ("+ Binanın dış cephesi sağlam ve dayanıklı, içi de ferah ve temiz olarak teslim edilmiştir.", None),
    ("0 Roman, 1952 yılında dönemin başarılı bir yönetmeni tarafından aynı adla sinemaya uyarlanmıştır.", None),
    ("+ Bence roman, başarılı bir yönetmen tarafından sinemaya uyarlanmış.", None),
    ("0 Oda temiz, manzara güzel. Yemekler soğuk, personel ilgisiz.", None),
    ("- Oda temiz, manzara güzel. Yemekler soğuk, personel ilgisiz. Tavsiye etmem.", None),
]
ENGLISH = [
    ("- I can't print", "inability"),
    ("+ I can't wait to use it, it is lovely", None),
    ("~ Please provide a good solution", "request"),
    ("+ Profits rose in March", "rise"),
    ("- Unemployment rose in March", "bad-quantity"),
    ("+ Inflation fell", "fall"),
    ("+ Share prices rose", "good-quantity"),
    ("0 Is the shop open today? Thanks", "courtesy"),
    ("0 It begins . . . and ends", None),
]
MIXED, REQUEST = "Kumaşı güzel ama dikişleri kötü", "Lütfen karanlık mod ekleyin"
PIECES = "iyi kötü ama lütfen ekleyin istiyorum işsizlik kâr arttı azaldı yüksek ne de mi ? . , giremiyorum diğer daha"
TEXTS = st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join)


@pytest.mark.parametrize(("lang", "line", "rule"), [*(("tr", *c) for c in TURKISH), *(("en", *c) for c in ENGLISH)])
def test_constructions_decide_and_are_explained(lang, line, rule):
    (verdict,) = classify([line[2:]], lang, explain=True)
    shown = {name for part in verdict.evidence for name in (part.entry.term, *(rule.name for rule in part.rules))}
    assert verdict.prediction in CLASSES[line[0]]
    assert rule is None or rule in shown


def test_a_users_language_gains_direction_and_requests(tmp_path):
    (file := tmp_path / "eo.toml").write_text(
        """code = "eo"
        rules.rise.words = ["kreskis"]
        rules.request.words = ["bonvolu"]
        classes.good-quantity.words = ["profito"]
        classes.bad-quantity.words = ["senlaboreco"]"""
    )
    texts = ["profito kreskis", "senlaboreco kreskis", "arbo kreskis", "bonvolu fari bona", "bona"]
    verdicts = classify(texts, lexicon={"bona": 0.6}, language_file=file, detail=True)
    assert [verdict.prediction for verdict in verdicts] == ["positive", "negative", "neutral", "neutral", "positive"]
    assert verdicts[3].kind == "request"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('rules.request.follows = ["nouns"]', "'nouns', which is not a word class"),
        ("rules.rise.subjects.wealth = 1", "'wealth', which is not a word class"),
        ('rules.rise.subjects.figure = "big"', "'subjects' cannot be"),
        ('classes = ["a"]', "must be a table"),
        ("thresholds.lenght = 1", "unknown key 'lenght'"),
        ("thresholds = 1", "'thresholds' cannot be"),
    ],
)
def test_a_wrong_construction_is_refused(tmp_path, settings, message):
    (file := tmp_path / "tr.toml").write_text(settings)
    with pytest.raises(InputError, match=message):
        classify(["iyi"], language_file=file)


def test_a_language_file_sets_the_thresholds(tmp_path):
    (file := tmp_path / "tr.toml").write_text("thresholds = { hedge = 0, praise = 0 }")
    texts = ["Kumaşı güzel, dikişleri kötü"]
    assert classify(texts)[0].prediction == "neutral"
    assert classify(texts, language_file=file)[0].prediction == "negative"


def test_only_the_clause_of_a_request_is_in_it():
    scored = next(load_rules("tr").score(["Kargo hızlı geldi, sağlam kutu kullanılsın", "sağlam kutu"]))
    counted = scored.matches.start[scored.weighing.values > 0]
    assert scored.in_request(counted).tolist() == [False, True, False]


@pytest.mark.parametrize("binary", [False, True])
def test_kinds(binary):
    verdicts = classify(["Harika", MIXED, REQUEST, "Kutu masada", " "], detail=True, binary=binary)
    assert [verdict.kind for verdict in verdicts] == ["opinion", "mixed", "request", "none", None]
    assert [(v.praise > 0.2, v.complaint > 0.2) for v in verdicts[:2]] == [(True, False), (True, True)]
    assert (verdicts[3].praise, verdicts[4].praise) == (0, None)


def test_advice_and_the_writers_own_wishes_are_no_requests():
    texts = ["Bir beden büyük sipariş edin", "Tekrar gitmek istiyorum", "İpleri sıkmanız gerekiyor", "Mutlaka okunmalı"]
    texts += ["Her arabaya lazım", "Salatada harika olur", "İkinci kitabı bekliyorum", "Takarken dikkatli olun"]
    asking = [
        "Kartımı kapatmak istiyorum",
        "Ücretin iade edilmesi gerekiyor",
        "Reklamları azaltın",
        "Zam geri çekilsin",
        "Kılıfı da olsa iyi olur",
        "Düzeltilmesini bekliyorum",
    ]
    kinds = [verdict.kind == "request" for verdict in classify(texts + asking, detail=True)]
    assert kinds == [False] * len(texts) + [True] * len(asking)


def test_a_detailed_verdict_still_has_three_fields():
    (verdict,), (plain,) = classify([MIXED], detail=True), classify([MIXED])
    assert (len(verdict), verdict, plain.kind) == (3, plain, None)
    assert pickle.loads(pickle.dumps(verdict)).kind == "mixed"
    assert "kind='mixed'" in repr(verdict)


def test_detail_in_files_frames_and_the_command(cli, tmp_path):
    frame = pd.DataFrame({"text": [MIXED, REQUEST]})
    frame.to_csv(tmp_path / "in.csv", index=False)
    classify_files(tmp_path / "in.csv", tmp_path / "out.parquet", detail=True)
    printed = list(csv.DictReader(io.StringIO(cli("classify", tmp_path / "in.csv", "--detail").out)))
    for table in (classify_frame(frame, "text", detail=True), pd.read_parquet(tmp_path / "out.parquet"), printed):
        table = pd.DataFrame(table)
        assert list(table) == ["text", "prediction", "score", "praise", "complaint", "kind"]
        assert list(table["kind"]) == ["mixed", "request"]


def test_detail_with_a_stored_model():
    model, texts = Path(__file__).parent.parent / "stored" / "stars-1.model", ["Harika", MIXED, REQUEST]
    verdicts = classify(texts, model=model, detail=True)
    assert verdicts == classify(texts, model=model)
    assert [verdict.kind for verdict in verdicts] == ["opinion", "mixed", "request"]


@given(st.lists(TEXTS, min_size=1, max_size=4))
def test_details_are_in_range_and_depend_on_no_other_text(texts):
    together = classify(texts, "tr", detail=True, explain=True)
    for text, verdict in zip(texts, together, strict=True):
        (alone,) = classify([text], "tr", detail=True, explain=True)
        assert (alone, alone.details) == (verdict, verdict.details)
        if text:
            assert 0 <= min(verdict.praise, verdict.complaint) <= max(verdict.praise, verdict.complaint) <= 1
            assert sum(part.contribution for part in verdict.evidence) == pytest.approx(verdict.score, abs=1e-6)
            assert verdict.kind != "none" or verdict.prediction == "neutral"
