"""Text on a screen that says nothing of the subject, judged by its words. The lists are model-written."""

from collections.abc import Sequence

import regex

from app.language.cleaning import clean_description
from app.language.detection import detect
from app.language.forms import frequency
from app.language.scripts import script_of
from app.language.tags import fold


def _listed(text: str) -> frozenset[str]:
    return frozenset(fold(entry) for entry in regex.split(r"[,\n]", text) if entry.strip())


_MENUS = _listed("""
    file, edit, view, insert, format, tools, window, help, home, search, settings, options, menu, save, open
    close, cancel, ok, back, next, share, select, selection, go, run, terminal, bookmarks, history, login
    log in, sign in, sign up, mute, unmute, chat, participants, live, rec, recording, play, pause, loading
    datei, bearbeiten, ansicht, einfügen, extras, fenster, hilfe, einstellungen, fichier, édition, affichage
    insertion, outils, fenêtre, aide, archivo, editar, edición, ver, insertar, herramientas, ventana, ayuda
    arquivo, exibir, inserir, ferramentas, janela, ajuda, modifica, visualizza, strumenti, finestra, aiuto
    bestand, bewerken, beeld, plik, edycja, widok, pomoc, dosya, düzen, görünüm, yardım
    文件, 编辑, 视图, 工具, 帮助, ファイル, 編集, 表示, ツール, ヘルプ
""")
_SECTIONS = _listed("""
    introduction, outline, agenda, overview, contents, table of contents, background, motivation, method
    methods, methodology, result, results, discussion, conclusion, conclusions, summary, references, example
    examples, question, questions, any questions, q a, related work, future work, limitations, objectives
    learning objectives, goals, takeaways, key takeaways, acknowledgements, acknowledgments, disclosures
    welcome, the end, end, demo, exercise, exercises, homework, recap, next steps, chapter, part, lecture
    lesson, week, episode, step, slide, page, figure, table, contact, about me, definition
    einleitung, einführung, gliederung, inhalt, überblick, ergebnisse, fazit, zusammenfassung, fragen, quellen
    beispiel, kapitel, teil, vorlesung, folie, ende, sommaire, plan, résultats, résumé, exemple, chapitre
    partie, cours, fin, introducción, índice, objetivos, resultados, conclusión, conclusiones, resumen
    preguntas, ejemplo, capítulo, parte, tema, introdução, sumário, conclusão, conclusões, perguntas, exemplo
    aula, introduzione, indice, risultati, conclusioni, domande, esempio, lezione, inleiding, inhoud
    conclusie, vragen, wstęp, wprowadzenie, wyniki, wnioski, podsumowanie, pytania, wykład, giriş, sonuç
    sorular, pendahuluan, kesimpulan, 目录, 目錄, 总结, 结论, 引言, 目次, まとめ, はじめに
""")
_STAMPS = _listed("""
    shutterstock, getty images, gettyimages, istock, pond, dreamstime, storyblocks, alamy, envato, bandicam
    kinemaster, capcut, inshot, filmora, vivavideo, powerdirector, screencast o matic, vevo, com, preview
    sample
""")
_WHOLE_LINE = regex.compile(
    r"©|®\s*\d|\bcopyright\s+(?:\(c\)\s*)?\d|\(c\)\s*\d{4}|all rights reserved|\bcc[ -]by\b"
    r"|\bet al\b|\b(?:doi|isbn|issn|iban|arxiv)\b"  # a citation or an account
    r"|^(?:made|created|recorded|edited|powered|sponsored) (?:with|by)\b|\b(?:trial|unregistered) version"
    r"|^\W*(?:thanks?|danke|vielen dank|merci|(?:muchas )?gracias|obrigad[oa]|grazie|bedankt|dziękuję"
    r"|teşekkür\w*|terima kasih)\b|^(?:谢谢|謝謝|ご清聴)"
    r"|\b(?:code|password|passcode|passwort|pin|id|key|token|tel|phone|fax|wi-?fi|e-?mail|source) ?[:：]"
    r"|\b(?:promo|coupon|discount|use|with) code\b"
    r"|@|\bwww\b|https?\b|://|\w\.(?:com|org|edu|gov|io|html?|pdf|pptx?|docx?)\b|[a-z]:\\|/\w+/\w"
    r"|\b\d+\w? [\w .]{2,30} (?:street|st|road|rd|avenue|ave|lane|drive|boulevard|blvd)\b"
    r"|(?:stra(?:ß|ss)e|str\.|weg|gasse|platz|allee|straat|laan) \d|\d,? (?:rue|avenue|boulevard) "
    r"|^(?:calle|avenida|rua|via|piazza|ul\.) [\w .]+,? \d|^\d{5} \p{Lu}\w+$|(?-i:, [A-Z]{2} \d{5})"
    r"|[{}]|\w_\w|\w\(\)|\w\.\w+\(|[=!]=|\w ?= ?[\w\"'\[]|\);|^[$>]+ ",  # a program or a formula
    regex.I,
)
_DATE = regex.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b[.,]? ?)?"
    r"(?:\d\d?(?:st|nd|rd|th|\.)? (?:de )?\p{L}{3,10}\.?,? (?:de )?(?:19|20)\d\d"
    r"|\p{L}{3,9}\.? \d\d?(?:st|nd|rd|th)?, ?(?:19|20)\d\d"
    r"|(?:\p{L}{3} \d\d? +)?\d\d?:\d\d(?::\d\d)*(?: ?(?:[ap]\.?m|uhr|utc|gmt)\b)?)",
    regex.I,
)
_WITH_DIGIT = regex.compile(r"[!-~\p{Latin}]*\d[!-~\p{Latin}]*")
_NAME_WITH_DIGITS = regex.compile(r"\W*(?:\p{L}+-?\d\d?|\p{L}\d\p{L}|\d\p{L}|\d{1,4})[^\w%]*")
"""Such as COVID-19, H2O, 3D or 1984. Anything else with a digit is a code or a measure."""
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_ENOUGH_LETTERS = regex.compile(r"\p{L}{3}|\p{Han}{2}")
_MARKER = regex.compile(r"^(?:[^\w#¿¡(\"“]+|\d\d?(?:\.\d\d?)*[.)] ?(?!\d))+")
_LIKE_CYRILLIC = regex.compile(r"[ABCEHKMOPTXYNRWaceopxybr]{4,}|\p{Lu}{2,}[a-z]\p{Lu}*")
_WITHOUT_VOWEL = regex.compile(r"[b-df-hj-np-tv-xzđ]{2,}")
_MISREAD_SHARE = 0.2
_KNOWN = 1.5
"""A Zipf frequency. Below it, the lists hold typing errors."""


def is_misread(lines: Sequence[str]) -> bool:
    """Cyrillic capitals are read as the Latin ones that they resemble, and Vietnamese without many vowels."""
    words = [word for line in lines for word in _WORD.findall(without_clutter(line))]
    lookalikes = sum(bool(_LIKE_CYRILLIC.fullmatch(word)) and not frequency(word, "en") for word in words)
    clipped = sum(bool(_WITHOUT_VOWEL.fullmatch(word)) for word in words)
    return lookalikes + (clipped if clipped > 1 else 0) > _MISREAD_SHARE * len(words)


def is_well_spelled(text: str) -> bool:
    """Whether each word in Latin letters is known in the text's language, or in English."""
    languages = {"en", detect(text) or "en"}
    words = [word for word in _WORD.findall(text) if script_of(word) == "Latn"]
    return all(any(frequency(word, language) >= _KNOWN for language in languages) for word in words)


def without_clutter(line: str) -> str:
    """What is left of a line without its clocks, dates, codes and addresses, which may be nothing."""
    if _WHOLE_LINE.search(line):
        return ""
    text = clean_description(_MARKER.sub("", _DATE.sub(" ", line)))
    text = _WITH_DIGIT.sub(lambda found: found[0] if _NAME_WITH_DIGITS.fullmatch(found[0]) else ";", text)
    words = _WORD.findall(fold(text))
    is_listed = " ".join(words) in _MENUS | _SECTIONS | _STAMPS
    is_menu_bar = len(words) > 2 and sum(word in _MENUS for word in words) > len(words) / 2
    if is_listed or is_menu_bar or not _ENOUGH_LETTERS.search(text):
        return ""
    label, colon, rest = text.partition(":")  # as in "Lecture 3: Enzymes"
    is_labelled = colon and " ".join(_WORD.findall(fold(label))) in _SECTIONS
    return (rest if is_labelled else text).strip(" ;")
