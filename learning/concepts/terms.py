"""Text as the terms that an index counts."""

import re

from gensim.parsing.porter import PorterStemmer
from gensim.parsing.preprocessing import STOPWORDS

_STEMMER = PorterStemmer()
# Words common in talk on any subject. They are rare in a dictionary, so the index would weight them highly.
_SMALL_TALK = frozenset(
    """yeah yes yep nope okay ok oh ah uh um hmm hey hi hello bye goodbye thanks thank sorry sure great good nice cool fine
    like love know think guess mean want need let got gonna wanna going lot thing things stuff right pretty maybe
    probably actually definitely totally wow lol haha don didn doesn isn wasn haven aren won wouldn couldn help
    welcome sounds favorite favourite tell said day today""".split()  # noqa: SIM905
)


def content_words(text: str) -> list[str]:
    return [
        word
        for word in re.findall(r"[^\W\d_]{3,30}|tv", text.lower())
        if word not in STOPWORDS and word not in _SMALL_TALK
    ]


def term_of(word: str) -> str:
    return _STEMMER.stem(word)


def terms_of(text: str) -> list[str]:
    return [term_of(word) for word in content_words(text)]
