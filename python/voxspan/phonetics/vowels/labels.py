"""What a phone's label means: a vowel in ARPAbet, IPA or SAMPA, or a pause."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable

# With a stress digit, and Kaldi's mark for the place in the word.
_ARPABET = re.compile(r"(A[AEHOWXY]|AXR|AX-H|E[HRY]|I[HXY]|O[WY]|U[HWX])[0-2]?(_[BIES])?", re.IGNORECASE)
_ARPABET_CONSONANTS = {"y", "Y", "V", "Q"}  # those that spell a vowel in IPA or SAMPA

_IPA_VOWELS = "aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏɩɷɿʅʮʯᵻᵿǝεαᴀᴇı"
_GLIDES = "jwɥɰ"
_IPA = re.compile(rf"[{_GLIDES}]?[{_IPA_VOWELS}]+[{_GLIDES}ɹɻ]?\d*")
_SAMPA = re.compile(r"""["%']?[jwH]?([aeiouyAEIOUVYQ@{}&1236789]\\?[:~`]*){1,3}[jw]?(_\w)*""")
_NON_SYLLABIC = re.compile(".[\u0300-\u036f]*[\u032f\u0311]")

# Praat writes these for IPA letters and marks.
_TRIGRAPH_VOWEL = re.compile(r"\\(i-|u-|mt|ic|yc|hs|o/|e-|o-|rh|sw|sr|ef|oe|er|kb|vt|ct|ae|at|Oe|as|ab)")
_TRIGRAPH_MARK = re.compile(r"\\(:f|\.f|'1|'2|hr|.[\^v])")

_PAUSES = {"", "sp", "sil", "silence", "pau", "pause", "epi", "h#", "p:", "eps", "#", "_", "ns", "noise"}


def is_pause(label: str) -> bool:
    """Whether a label is one that aligners give to the time between words."""
    return label.strip("<>{}[]").lower() in _PAUSES


def quality(label: str) -> str:
    """A vowel's label without ARPAbet's stress digit."""
    match = _ARPABET.fullmatch(label)
    return match[1] if match else label


def vowels_among(labels: Iterable[str], wanted: Collection[str] | re.Pattern[str] | None = None) -> set[str]:
    """Those of one tier's labels that are vowels, or that are `wanted`.

    The alphabet is told from the whole tier, since "y" is a consonant in ARPAbet and a vowel in IPA.

    Example:
        >>> sorted(vowels_among(["y", "uw1", "v"])), sorted(vowels_among(["l", "y", "n", "ə"]))
        (['uw1'], ['y', 'ə'])
    """
    counts = Counter(labels)
    if isinstance(wanted, re.Pattern):
        return {label for label in counts if label and wanted.fullmatch(label)}
    if wanted is not None:
        keys = {_folded(label) for label in wanted}
        return {label for label in counts if keys & {_folded(label), _folded(quality(label))}}

    def those(test: Callable[[str], object]) -> set[str]:
        return set(filter(test, counts))

    def tokens(kinds: Iterable[str]) -> int:
        return sum(counts[label] for label in kinds if label not in _ARPABET_CONSONANTS)

    arpabet, ipa = those(_ARPABET.fullmatch), those(_is_ipa_vowel)
    sampa = those(_SAMPA.fullmatch) - arpabet - ipa
    if tokens(arpabet) > tokens((ipa | sampa) - arpabet):
        return arpabet | (ipa - _ARPABET_CONSONANTS)
    if tokens(sampa) >= tokens(label for label in ipa if not label.isascii()):
        return arpabet | ipa | sampa
    return arpabet | ipa


def _folded(label: str) -> str:
    """Case means nothing in ARPAbet, but it does in SAMPA."""
    return label.upper() if _ARPABET.fullmatch(label) else label


def _is_ipa_vowel(label: str) -> bool:
    spelled = _TRIGRAPH_MARK.sub("", _TRIGRAPH_VOWEL.sub("ə", label).replace("\\nv", "\u032f"))
    letters = _NON_SYLLABIC.sub("j", unicodedata.normalize("NFD", spelled))
    # Diacritics, and marks of length, stress and tone, are all combining or modifying characters.
    bare = (c for c in letters if unicodedata.category(c) not in ("Mn", "Lm", "Sk", "No") and c not in ":'.~‿")
    return bool(_IPA.fullmatch("".join(bare)))
