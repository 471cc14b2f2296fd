"""Words that hold a sentence together. A young site has too few titles to learn that they are no tags."""

_BY_LANGUAGE = {
    "English": """
        a about after again all am an and any are as at be because been before being but by can can't
        could did didn't do does don't ever every for from get gets got had has have he her here his how i
        i'm if in into is isn't it it's its just let's made me more most much my no not now of off on only
        or our out over she should so some than that that's the their them then there these they this
        those to too up us very was we we're were what what's when where which while who why will with
        without won't would you you're your ft feat vs x
    """,
    "Spanish": """
        al como con de del el ella en es esta este la las lo los mi mis muy para pero por que qué se sin
        su un una y yo
    """,
    "Portuguese": """
        ao com da das do dos e é em essa esse eu mais meu minha na não nas nos o os pra um uma você
    """,
    "French": """
        à au aux avec ce cette dans des du elle est et il j'ai je le les ma mes mon ne pas pour qui sur
        une vous
    """,
    "German": """
        am auf aus bei das dem den der die ein eine einen für ich im ist mein meine mit nicht und vom von
        wie wir zu zum
    """,
    "Italian": "alla che della dei di gli ho mia mio nel non per più sono",
    "Dutch": "een het ik met mijn naar niet op van voor",
    "Indonesian": "aku dan dari dengan ini itu ke untuk yang",
    "Turkish": "bir bu için ile ve",
    "Russian": "а в все для за и из к как мы на не о от по с у что это я",
    "Hindi": "और का की के को क्या ने पर में से है ka ki ko mein ne hai",
    "Arabic": "إلى الى على عن في مع من و",
    "Japanese": "から が した して で です と な に の は へ ます も を",
}
FUNCTION_WORDS = frozenset(word for listed in _BY_LANGUAGE.values() for word in listed.split())
