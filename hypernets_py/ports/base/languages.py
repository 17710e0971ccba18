"""Languages by code and by English name, and their stop lists."""

from ...errors import BadInput
from ...runtime.checks import listing
from .scripts import normal_form

LANGUAGES = {
    "af": "afrikaans", "ar": "arabic", "bg": "bulgarian", "bn": "bengali", "br": "breton",
    "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque",
    "fa": "persian", "fi": "finnish", "fr": "french", "ga": "irish", "gl": "galician",
    "gu": "gujarati", "ha": "hausa", "he": "hebrew", "hi": "hindi", "hr": "croatian",
    "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian", "ja": "japanese",
    "km": "khmer", "ko": "korean", "ku": "kurdish", "la": "latin", "lo": "lao",
    "lt": "lithuanian", "lv": "latvian", "mr": "marathi", "ms": "malay", "my": "burmese",
    "ne": "nepali", "nl": "dutch", "no": "norwegian", "pl": "polish", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sk": "slovak", "sl": "slovenian", "so": "somali",
    "sr": "serbian", "st": "sotho", "sv": "swedish", "sw": "swahili", "ta": "tamil",
    "th": "thai", "tl": "tagalog", "tr": "turkish", "uk": "ukrainian", "ur": "urdu",
    "vi": "vietnamese", "yi": "yiddish", "yo": "yoruba", "zh": "chinese", "zu": "zulu",
}  # fmt: skip
_CODES = {spelled: code for code, name in LANGUAGES.items() for spelled in (code, name)}


def language_code(language: str) -> str | None:
    """The two-letter code of a language that is given by code or English name, in any case."""
    return _CODES.get(language.lower())


def stop_list_codes() -> list[str]:
    """The languages that have a stop list."""
    import stopwordsiso

    return [code for code in LANGUAGES if stopwordsiso.has_lang(code)]


def iso_stop_words(language: str) -> list[str]:
    """The Stopwords ISO list of a language, sorted and in normal form."""
    import stopwordsiso

    if (code := language_code(language)) is None or code not in stop_list_codes():
        raise BadInput(
            f"There is no stop list for the language {language!r}. Give the words themselves, "
            f"or one of {listing(stop_list_codes(), len(LANGUAGES))}."
        )
    return sorted({normal_form(word.strip(" \ufeff")) for word in stopwordsiso.stopwords(code)})
