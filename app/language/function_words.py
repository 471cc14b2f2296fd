"""Words that hold a sentence together, and are no tags by themselves."""

from functools import cache

import stopwordsiso

from app.language.word_lists import read_list

_MOST_FREQUENT = 300
"""Stop lists were made for search engines. Past a language's commonest words they are full of nouns."""
_ALWAYS_GRAMMAR = 6.6
"""The Zipf frequency above which a word need not be on a stop list."""
_WITH_MEANING = {
    "en": """
        new good first back work year years world great last best man home long look state part right high
        little old help find thing things place end show big free second number name group top system case
        full point states call men small line order run open general area one two three four mean stop side
        thought making use
    """,
    "de": "zeit menschen jahr jahre jahren mann tag ende uhr weg recht teil wissen macht gut gute neue neuen",
    "fr": "état personne personnes premier première nouveau effet bon deux trois quatre été passé dernier",
    "es": """
        tiempo día días trabajo lugar estado estados cosas cuenta momento verdad poder general acuerdo manera
        medio bajo fin final pasado horas tarde nuevo nueva gran mejor bueno buena buen mayor dos tres
    """,
    "pt": """
        dia pessoas anos ano tempo coisa parte trabalho estado forma novo nova nome noite grupo meio tipo lado
        momento verdade lugar fim final hora horas poder número sistema tarde local área grande bom boa
    """,
    "it": """
        anni anno parte tempo vita persone modo giorno giorni mondo caso città fine momento gente posto nome
        gruppo uomo ore paese esempio forza nuovo grande primo stato stati volta generale
    """,
    "nl": "weg paar eerste tweede twee drie",
    "pl": "roku lat sposób pan pani nowe",
    "ru": """
        время времени года год году лет человек люди день жизнь место дело мира мир вопрос деньги часть россия
        москва дом друг правда новый большой первый второй начала
    """,
    "tr": "iş iyi doğru ilk",
    "id": """
        tahun hari waktu tempat bagian masa kata masalah bulan ibu rasa cara besar kecil baru tinggi baik
        bekerja
    """,
    "vi": "người năm ông bà nhà ngày số việc bộ con anh bản cao cơ tháng chú bài thanh mới lớn ý chính",
    "hi": "घर",
    "ar": "يوم عام سنة سنوات الوقت نهاية الماضي",
    "zh": "年 月 日 大 小 区 好 人",
    "th": "เปิด เปิดเผย ผล วัน ทาง จัด ส่ง",
}
"""What the stop lists hold among those words although it is a noun or describes one. Model-written."""
_UNLISTED = {
    "en": "isn't we're i'll i've i'd won't wasn't what's she's here's aren't you'll",
    "tr": "mi mü yok",
    "uk": "і в у на не а я за по о зі мій моя моє мої наш цього ця ці чому або без над при",
    "hi": "मैं हम मेरा मेरी मेरे क्या कैसे",
    "ja": "まし ました でし でした した して しま ませ てい てる った って みた ってみ たい",
    "ko": "그 이 저 및 또 그리고 하지만 나 내 저희 우리 것 수",
    "zh": "這 這個 這些 們 我們 你們 他們 與 為 對 說 嗎 會 來 還 個 後 於 麼 什麼 怎麼 將 並 讓 從 著 給 過",
}


@cache
def function_words(language: str) -> frozenset[str]:
    """They are case-folded."""
    listed = {word.casefold().replace("\u0e4d\u0e32", "\u0e33") for word in stopwordsiso.stopwords(language)}
    words, frequencies = read_list(language, "small")
    if words:
        listed &= set(words[:_MOST_FREQUENT])
        listed.update(words[: (frequencies >= _ALWAYS_GRAMMAR).sum()])
    if language == "ko":  # its lists hold syllables; the segmenter knows the particles
        listed.clear()
    listed.difference_update(_WITH_MEANING.get(language, "").split())
    return frozenset(word for word in listed if not word.isdigit()).union(_UNLISTED.get(language, "").split())
