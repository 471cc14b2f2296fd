"""How descriptions ask viewers to subscribe, follow, pay or buy, and how they thank sponsors."""

import regex

_NETWORK = (
    "(?:instagram|insta|ig|facebook|fb|twitter|tiktok|snapchat|twitch|discord|telegram|linkedin"
    "|mastodon|patreon|paypal|ko-fi|vk|e-?mail|website|web|contact|business)"
)
_BY_LANGUAGE = {
    "en": r"""
        subscribe(?<!\b(?:publish.|publish and |who |they |we |not |n't )subscribe)(?![rd]| to the view)
        | for subscribing
        | (?:follow|find|support|contact|add|join|like|visit) (?:me|us) (?:on|at|here|via|for)
        | follow (?:me|us)\W*$ | follow (?:my|our) (?:channel|page|social|insta\w*) | follow for more
        | follow [\w ]{1,30} on NETWORK | connect with (?:me|us) | (?:my|our) social media
        | (?:hit|smash|click|ring|press|tap) (?:on )?(?:the|that) (?:like|bell|notification|link)
        | (?:leave|drop) a (?:like|comment) | like,? (?:and |& )?(?:share|comment)\b | (?:a|big) thumbs up
        | turn on (?:\w+ )?notifications | in the comments | comment (?:down )?below
        | links? (?:below|in bio) | thank(?:s| you)(?: so much)? for watching
        | (?:support|join) (?:the|this|my|our) (?:channel|discord) | sponsored by | for sponsoring
        | (?:today.s|our|video.s) sponsor | brought to you by | paid promotion
        | (?:promo|discount|coupon|creator) code
        | use (?:my |the |our )?code\b.{0,40}(?:\d|checkout|discount) | \d ?% off\b
        | affiliate (?:link|program|commission) | amazon associate | (?:my|our|on) patreon
        | (?:my|our|new|buy|get) merch\b | buy me a coffee | business (?:[ie]nquir|e-?mail)
        | all rights reserved | copyright disclaimer | no copyright infringement | (?:for|under) .?fair use
    """,
    "de": r"""
        abonnier | (?:kanal|kostenlos\w*|ein) ?abo\b | folg(?:t|e|en sie) (?:mir|uns)\b
        | glocke (?:zu )?aktivier | aktivier\w* die glocke | daumen (?:nach oben|hoch) | gesponsert
        | rabatt-?code | gutschein-?code | \d ?% rabatt | affiliate-links? | in die kommentare
        | fürs zu(?:schauen|sehen) | unterstützt? (?:mich|uns)
    """,
    "fr": r"""
        abonnez?[- ](?:toi|vous) | (?:[ts]['’]|vous )abonner
        | (?:suis|suivez|rejoins|rejoignez|retrouvez?)[- ](?:moi|nous) | (?:me|nous) (?:suivre|soutenir)
        | pouce bleu | activ\w+ la cloche | sponsoris | code promo | liens? affili
        | merci d['’]avoir regardé
    """,
    "es": r"""
        suscr[ií]b(?:e?te|i[rt][tso]|[ae]n?se|íos) | s[ií]g[ua]e?n?(?:me|nos)\b | activa\w* la campan
        | dale (?:a )?like | patrocinad[oa] p | c[oó]digo de desc | \d ?% de desc | gracias por ver
        | redes sociales\W*$
    """,
    "pt": r"""
        inscreva[- ]se | se inscrev[ae] | subscrev[ae] | (?:me|nos) sig[ae] | siga[- ](?:me|nos)
        | ativ\w+ o sin | deix\w+ (?:o )?(?:seu )?like | cupom | obrigad[oa] por assistir
        | redes sociais\W*$ | seja membro
    """,
    "it": r"""
        iscriv(?:iti|etevi|ervi|erti) | segui(?:te)?[mc]i\b | attiva\w* la campanella | sponsorizzat
        | codice sconto | lascia\w* un (?:like|mi piace) | grazie per la visione
    """,
    "nl": r"""
        abonne(?:er|ren)\b | volg (?:mij|me|ons)\b | duimpje | gesponsord | kortingscode | voor het kijken
    """,
    "pl": r"""
        (?:za)?subskryb | zostaw\w* (?:suba|łapk) | łapk\w w górę | (?:za)?obserwuj\w* (?:mnie|nas)
        | kod rabatowy | (?:sponsorem|partnerem) (?:odcinka|filmu) | za (?:oglądanie|obejrzenie)
    """,
    "ru": r"""
        подпи(?:сывай|шись|шитесь|саться) | (?:по)?став\w+ лайк | промокод
        | спонсор (?:выпуска|видео|ролика) | по вопросам (?:рекламы|сотрудничества)
        | поддержать (?:канал|автора|проект) | спасибо за просмотр
    """,
    "uk": r"підпи(?:суй|шись|шіться|сатися) | підтримати канал | дяку\w+ за перегляд",
    "tr": r"""
        abone ol | (?:beni|bizi) (?:\S+ ){0,3}takip | beğenmeyi | bildirimleri aç | indirim kodu
        | sponsorluğunda | izlediğiniz için
    """,
    "id": r"""
        jangan lupa (?:\w+ )?(?:like|klik|follow|komen|share) | ikuti kami | disponsori | kode promo
        | sudah menonton
    """,
    "vi": r"""
        đăng k[ýí] kênh | (?:nhấn|bấm) (?:nút )?(?:đăng k[ýí]|chuông|like) | theo dõi (?:mình|tôi|chúng tôi)
    """,
    "hi": r"सब्सक्राइब | (?:लाइक|फॉलो) कर",
    "ar": r"""
        اشترك\w* (?:في |ب)\w*قنا | الاشتراك (?:في |ب)\w*قنا | تابعو?نا | تابعو?ني | تفعيل (?:زر )?الجرس
        | كود خصم
    """,
}
_WITHOUT_SPACES = {
    "ja": r"""
        チャンネル登録 | 高評価(?:[をもと・&＆]|お願い|よろしく|ボタン) | フォロー(?:して|お願い|よろしく)
        | ご視聴(?:いただき)?ありがと | クーポンコード
    """,
    "ko": r"""
        구독(?:과|하기|해|\s?(?:부탁|버튼|눌러)|\W+좋아요) | 좋아요\W*[와랑]?\s?구독 | 알림\s?설정
        | 유료\s?광고 | 할인\s?코드 | 비즈니스\s?문의
    """,
    "zh": r"""
        [订訂][阅閱](?:我|本|[频頻]道) | (?:欢迎|歡迎|记得|記得|请|請)(?:订阅|訂閱|关注|關注|点赞|按讚)
        | 一键三连 | 小[铃鈴][铛鐺] | [优優]惠[码碼] | 感[谢謝](?:收看|[观觀]看)
    """,
    "th": r"กดติดตาม | ฝากติดตาม | กดไล[คก]์ | กดกระดิ่ง | ติดต่องาน | ติดต่อโฆษณา",
}


def _alternatives(lists: dict[str, str]) -> str:
    return "|".join(regex.sub(r"\s+\|\s+", "|", listed.strip()) for listed in lists.values())


_ANY = rf"\m(?:{_alternatives(_BY_LANGUAGE)})|{_alternatives(_WITHOUT_SPACES)}|^\W*NETWORK ?[:：→] ?\S*\s*$"
APPEAL = regex.compile(_ANY.replace("NETWORK", _NETWORK))
"""Found in a sentence, in lower case, that is such an appeal. The lists are model-written."""
