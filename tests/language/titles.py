"""Short titles by language. They are model-written."""

TITLES = {
    "en": "Fixing a leaky kitchen tap|Our trip to San Sebastián|Giuseppe Verdi at La Scala"
    "|Grandma turns ninety|Making pasta alla Norma with Luca|Beekeeping For Beginners"
    "|Trying 김치 for the first time",
    "de": "Fahrradkette richtig wechseln|Unser Urlaub an der Ostsee|Vorlesung Statistik Teil 3"
    "|Apfelkuchen wie bei Oma|Minecraft Server einrichten|Ich spiele Call of Duty",
    "fr": "Tailler un pommier en hiver|Balade dans les Vosges|Recette facile de crêpes|L'anniversaire de Léa",
    "es": "Cómo podar un limonero|Mi perro en la playa|Tortilla de patatas casera|Clase de guitarra 4",
    "pt": "Bolo de cenoura fofinho|Meu cachorro na praia|Aula de violão para iniciantes|Como trocar pneu",
    "it": "Gita al lago di Como|Come potare le rose|Lezione di chitarra classica|Risotto ai funghi porcini",
    "nl": "Fietsband plakken in vijf minuten|Onze vakantie op Texel|Zelf appeltaart bakken",
    "pl": "Jak upiec sernik|Wycieczka w Tatry|Wymiana oleju w Fiacie",
    "ru": "Как поменять колесо|Рыбалка на Волге|Обзор iPhone 15 Pro Max",
    "uk": "Як зварити борщ|Подорож до Львова|Наш город восени та взимку і навесні",
    "tr": "Evde yoğurt yapımı|İzmir'de bir gün|Kedim ilk kez kar gördü",
    "id": "Cara membuat tempe goreng|Liburan keluarga ke Bali|Belajar gitar untuk pemula"
    "|Upacara bendera sekolah",
    "vi": "Cách nấu phở bò|Du lịch Đà Lạt|Học đàn guitar cơ bản",
    "ja": "はじめての家庭菜園|京都駅周辺散歩|Pythonで画像処理",
    "ko": "집에서 빵 만들기|부산 여행 vlog",
    "zh": "阳台种番茄的方法|更換機車煞車皮教學|Python 入门教程",
    "th": "พาแมวไปหาหมอ|รีวิว iPhone 15",
    "hi": "घर पर पनीर कैसे बनाएं|मेरी पहली रेल यात्रा",
    "ar": "طريقة عمل الخبز|رحلة إلى البحر",
}
