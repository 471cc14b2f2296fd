"""The part of a file's name that a person chose. Upload forms often prefill the title with the name."""

import regex


def _any_of(listed: str) -> str:
    """A pattern for any entry of a list with commas, whose words may be written apart or together."""
    entries = sorted((" ".join(entry.split()) for entry in listed.split(",")), key=len, reverse=True)
    return f"(?:{'|'.join(entry.replace(' ', ' ?') for entry in entries)})"


_EXTENSION = regex.compile(
    r"(?:\.(?:mp[34g]|m4[av]|mov|mkv|webm|avi|wmv|[fo][lg]v|og[ga]|opus|mpeg|m2?ts|3g[p2]|mxf|vob|insv|lrv"
    r"|wav|flac|aac|wma|aiff?|gif|jpe?g|png|webp|hei[cf]|avif)|(?<=[\d\]])\.ts)+$",
    regex.I,
)
_FOLDERS = regex.compile(r"^(?:.*\\|[~.]*/.*/|/|\S*\p{Ll}\S*/)")
_DOWNLOAD_ID = regex.compile(
    r" ?\[(?:(?!\p{Lu}?\p{Ll}+\]|\p{Lu}+\])(?![A-Z]?[a-z]+(?:[-_]?[A-Z][a-z]{2,}|[-_][a-z]{2,}|\d{1,4})+\])"
    r"[A-Za-z0-9_-]{11}|[a-z]?\d{7,}|BV\w{10})\](?:\.f\d+)?$"
)
"""As yt-dlp ends a name. Words that happen to have eleven letters are spared."""
_DOWNLOADER = regex.compile(
    r"^(?:y2mate|y2meta|yt\ds|ssstik|snaptik|snapinsta|savefrom|videoplayback)\b[.\w]*?[ _-]+", regex.I
)
_UUID = regex.compile(r"[0-9a-f]{8}(?:[-_ ][0-9a-f]{4}){3}[-_ ][0-9a-f]{12}", regex.I)
_STAMP = regex.compile(
    r"(?<!\d)(?:(?:19|20)\d\d[-. 年] ?\d\d?[-. 月] ?\d\d?日?"
    r"|\d\d?[-.]\d\d?[-.](?:20)?\d\d|(?:19|20)\d{6})"
    r"(?:[-T .,]*(?:\p{L}{1,3}(?: las?)? )?\d\d?[-.:h ]?\d\d(?:[-.:m ]?\d\d)?\d*"
    r"(?:\s?[AP]M\b|[sZ]\b)?)?(?!\d)",
    regex.I,
)
"""A date, perhaps with a time after a word such as "at" or "um"."""
_CODE = regex.compile(
    r"\b(?:(?<!\d[,. ])0\d{2,}|\d{5,}"
    r"|(?i:(?=[a-f]*\d)[0-9a-f]{10,}|[a-z]{1,4}\d{5,}|\d{3,4}x\d{3,4}|(?:c|wa|p)0\d{3})"
    r"|(?=(?:[A-Za-z]*\d+(?=[A-Za-z])){3})[A-Za-z\d]{8,}"
    r"|(?=(?:[A-Za-z\d]*?[a-z\d][A-Z]){2})(?=\w*\d[A-Za-z])(?!\w*[aeiou]\w*[aeiou])[A-Za-z\d]{11,})\b"
)
_DEVICE = _any_of("""
    img, vid, mov, mvi, mah, dsc[fn]?, dji(?: fly)?, pxl, gopr, g[hxp], cimg, imgp, sam, pict, win, wp, gmt,
    rpreplay(?: final)?, fullsizerender, inshot, lv, trim, rec, vlc record, bandicam, obs, replay, zoom,
    signal, simplescreenrecorder, kooha, screenrecorder, xrecorder, record, capcut, kinemaster, vn,
    snapchat, fb vid, received, telegram(?: video)?, whatsapp (?:vid[eé]o|audio|image|ptt),
    v[ií]d[eé]o (?:de |do )?whatsapp(?: de)?, kakaotalk(?: video)?, wechat, mmexport, line movie,
    meeting recording, gallery view, audio only, screen (?:recording|capture|shot|cast)(?: from)?,
    bildschirm(?:aufnahme|aufzeichnung|video)(?: vom)?, enregistrement (?:de l['’]|d['’])écran,
    grabación de pantalla, gravação de (?:tela|ecrã), registrazione (?:dello )?schermo, scherm-?opname,
    nagranie (?:z )?ekranu, запись экрана, запис екрана, ekran kaydı, (?:pe)?rekaman layar, 画面収録,
    画面録画, 화면 (?:기록|녹화), 屏幕录制, 录屏, 螢幕錄影, 微信视频, video, vídeo, vidéo, видео, clip,
    image, photo, frame, recording, audio, movie, file
""")
"""How cameras, recorders and messengers begin a name, before a number or a date."""
_PLACEHOLDER = _any_of("""
    video playback, untitled, unnamed, no (?:title|name), new (?:project|video|recording),
    my (?:movie|video|project), sequence, timeline, comp, blob, output, download, upload, fullsizerender,
    video, vídeo, vidéo, видео, unbenannt(?:es)?, ohne titel, neues (?:projekt|video), mein (?:film|video),
    sequenz, sans (?:titre|nom), nouveau projet, mon film, ma vidéo, séquence, sin (?:título|nombre),
    nuevo proyecto, mi (?:película|v[ií]deo), secuencia, sem (?:título|nome), novo projeto,
    meu (?:filme|vídeo), sequência, senza (?:titolo|nome), nuovo progetto, il mio filmato, sequenza,
    naamloos, zonder titel, nieuw project, mijn film, bez (?:tytułu|nazwy), nowy projekt, mój film,
    без (?:названия|имени|назви), новый проект, мой фильм, adsız, isimsiz, başlıksız, yeni proje,
    tanpa judul, proyek baru, không có tiêu đề, بدون عنوان, ไม่มีชื่อ, 無題の?, 名称未設定の?, マイムービー,
    新規プロジェクト, 제목 (?:없음|없는), 무제, 나의 동영상, 새 프로젝트, 未命名, 无标题, 無標題, 我的影片,
    新建项目
""")
"""What programs call a thing that nobody has named."""
_WORK = _any_of("""
    project, projekt, projet, proyecto, projeto, progetto, проект, proje, design, diseño, tasarım,
    プロジェクト, 動画, 동영상, 프로젝트, 项目, 视频, film, made with clipchamp, mp4, mov
""")
_VERSION = _any_of(r"""
    final[ea]?, finished, export(?:ed)?, render(?:ed)?, edit(?:ed)?, draft, copy(?: of)?, converted,
    compressed, trim(?:med)?, v\d+, version, kopie, copie, c[oó]pia, kopia, копия, kopya, コピー, 副本,
    복사본, 최종, fertig, \d\d\d\d?p\d*, \d+fps, [xh]26[45], hevc, u?hd, 4k
""")
_DEVICE_PREFIX = regex.compile(rf"^{_DEVICE}[- ]*(?:\d{{3,}}|(?=\0))", regex.I)
_VERSION_SUFFIX = regex.compile(
    rf"(?r)(?:[- ]+(?:{_VERSION}(?: ?\d\d?)?|\({_VERSION}\))| ?\(\d\d?\))+$", regex.I
)
_MACHINE_WORD = regex.compile(
    rf"(?<!\p{{Latin}})(?:{_PLACEHOLDER}|{_DEVICE}|{_WORK}|{_VERSION}){{1,3}}(?!\p{{L}})", regex.I
)
_UNNAMED = regex.compile(
    rf"(?:{_WORK} ?)?{_PLACEHOLDER}(?:[- ]*(?:{_WORK}|{_PLACEHOLDER}|\d+|\(\d+\)))*+"
    rf"|{_DEVICE} ?\d{{3,}}",
    regex.I,
)
_DOT = regex.compile(r"(?<!\d)\.(?!(?:js|net|io|com|org)\b)|\.(?!\d\b)", regex.I)
_YEAR = regex.compile(r"(?:19|20)\d\d")


def chosen_part(name: str) -> str:
    """A title as it is, or what a file's name says once all that machines put there is gone."""
    stem, extensions = _EXTENSION.subn("", name)
    stem, ids = _DOWNLOAD_ID.subn("", _FOLDERS.sub("", stem) if extensions else stem)
    spaced = _UUID.sub("\0", _DOWNLOADER.sub("", stem)).replace("_", " ").replace("%20", " ")
    marked = _CODE.sub("\0", _STAMP.sub("\0", spaced)).strip()  # \0 stands where a date or a code was
    joined = " " not in _VERSION_SUFFIX.sub("", stem) and ("_" in stem or stem.count("-") > 2)
    is_file = extensions or joined or (_DEVICE_PREFIX.match(marked) and "\0" in marked)
    is_unnamed = _UNNAMED.fullmatch(marked) or _UNNAMED.fullmatch(marked.replace("-", " "))
    if is_unnamed or ((is_file or ids or "\0" in marked) and _says_nothing(marked)):
        return ""
    return _as_words(marked, " " in stem) if is_file and not ids else stem


def _says_nothing(marked: str) -> bool:
    rest = _MACHINE_WORD.sub(" ", marked)
    return not regex.search(r"\p{L}[\p{L}\p{M}\d&+#]|\p{Han}|\p{Hangul}", rest) and not _YEAR.fullmatch(
        marked
    )


def _as_words(marked: str, has_spaces: bool) -> str:
    text = _DEVICE_PREFIX.sub("", marked).replace("\0", " ")
    if not has_spaces:
        text = regex.sub(r"(?<=\w)\+(?=\w)", " ", _DOT.sub(" ", text))
        text = text if " " in text.strip() else regex.sub(r"(?<!^\p{L})-", " ", text)
    text = " ".join(text.split())
    suffix = _VERSION_SUFFIX.search(text)
    if suffix and not (
        has_spaces and suffix[0] in (" final", " Final", " finale", " Finale")
    ):  # a cup's final
        text = text[: suffix.start()]
    return text.strip(" -–,")
