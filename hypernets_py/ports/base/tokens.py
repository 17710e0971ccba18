"""Split texts into words and count them, by a table that gives each character its kind."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...runtime.checks import Bools, Ints
from ...runtime.kernels import hot_kernel, kernel, uint64
from ...runtime.threads import checkpoint, thread_map, worker_count
from .letters import N_CODE_POINTS, code_points

# A JOINER is part of a word only between two letters. A FULL_STOP is a SPACE that ends a sentence.
SPACE, LETTER, JOINER, FULL_STOP = range(4)

Codes = NDArray[np.int32]
_CodePoints = NDArray[np.uint32]
_BATCH_CHARACTERS = 500_000
_LEAST_SHARED_CHARACTERS = 300_000


class Tokens(NamedTuple):
    """The words of a sequence of units, which are texts or sentences."""

    codes: Codes  # Positions in `words`, unit after unit.
    offsets: Ints  # Where each unit starts in `codes`, and where the last one ends.
    words: list[str]


def tokenise(
    texts: Sequence[str], kinds: NDArray[np.uint8], normalise: Callable[[str], str] = str
) -> tuple[Tokens, Ints]:
    """Return the tokens of each text, and the tokens before which a FULL_STOP stood.

    `kinds` has an entry per code point, and the space must be a SPACE. `normalise` is applied
    to the texts first and must keep their length. Words are in order of first appearance.
    """
    ends = np.cumsum([0, *(len(text) + 1 for text in texts)])
    n_shares = worker_count(None) if ends[-1] > _LEAST_SHARED_CHARACTERS else 1

    def read(share: tuple[int, int]) -> tuple[list[_Batch], list[str]]:
        lexicon, batches = _Lexicon(kinds), []
        n_batches = 1 + (ends[share[1]] - ends[share[0]]) // _BATCH_CHARACTERS
        for first, stop in _spans(ends, *share, n_batches):
            checkpoint()
            joined = normalise(" ".join(texts[first:stop]) + " ")
            batches.append(lexicon.scan(joined, ends[first + 1 : stop + 1] - ends[first]))
        return batches, lexicon.words()

    shares = thread_map(read, _spans(ends, 0, len(texts), n_shares))
    codes = np.empty(sum(len(batch.codes) for batches, _ in shares for batch in batches), np.int32)
    offsets, stops, done = [np.zeros(1, np.int64)], [np.zeros(0, np.int64)], 0
    known: dict[str, int] = {}
    for batches, words in shares:
        shared = np.array([known.setdefault(word, len(known)) for word in words], np.int32)
        while batches:
            batch = batches.pop(0)
            shared.take(batch.codes, out=codes[done : done + len(batch.codes)], mode="clip")
            offsets.append(done + batch.ends)
            stops.append(done + batch.stops)
            done += len(batch.codes)
    return Tokens(codes, np.concatenate(offsets), list(known)), np.concatenate(stops)


def recut(tokens: Tokens, cut: Callable[[list[str]], list[str]]) -> tuple[Tokens, Ints | None]:
    """Replace each word that is not ASCII by the words, parted by spaces, that `cut` gives for it.

    Also return the new position of each old token and of the end, or None if nothing changed.
    """
    places = [at for at, word in enumerate(tokens.words) if not word.isascii()]
    before = [tokens.words[at] for at in places]
    if not places or (after := cut(before)) == before:
        return tokens, None
    spelled = tokens.words.copy()
    for at, words in zip(places, after, strict=True):
        spelled[at] = words
    only_spaces_part = np.full(N_CODE_POINTS, LETTER, np.uint8)
    only_spaces_part[ord(" ")] = SPACE
    parts, _ = tokenise(spelled, only_spaces_part)
    moved = np.zeros(len(tokens.codes) + 1, np.int64)
    np.cumsum(np.diff(parts.offsets)[tokens.codes], out=moved[1:])
    codes = np.empty(moved[-1], np.int32)
    _expand(tokens.codes, parts.codes, parts.offsets, codes)
    return Tokens(codes, moved[tokens.offsets], parts.words), moved


@kernel
def _expand(old: Codes, parts: Codes, offsets: Ints, new: Codes) -> None:
    filled = 0
    for code in old:
        for part in range(offsets[code], offsets[code + 1]):
            new[filled] = parts[part]
            filled += 1


def _spans(ends: Ints, first: int, stop: int, count: int) -> list[tuple[int, int]]:
    """Cut the texts from `first` to `stop` into `count` runs of about equal length."""
    cuts = np.searchsorted(ends, np.linspace(ends[first], ends[stop], count + 1))
    return list(itertools.pairwise(sorted(set(cuts.tolist()))))


class _Batch(NamedTuple):
    codes: Codes
    ends: Ints
    stops: Ints


class _Lexicon:
    """The words that one thread has met, in a hash table that lasts from batch to batch."""

    def __init__(self, kinds: NDArray[np.uint8]) -> None:
        self.kinds = kinds
        self.slots = np.zeros((1 << 14, 4), np.uint32)  # Length, hash, code, place in `spelled`.
        self.spelled = np.empty(0, np.uint32)  # Each word, then a space.
        self.filled = np.zeros(2, np.int64)  # How many words there are, and how long `spelled` is.

    def scan(self, joined: str, ends: Ints) -> _Batch:
        """Code the texts that end at `ends`."""
        text = code_points(joined)
        if len(self.spelled) < (used := self.filled[1]) + len(text):
            before, self.spelled = self.spelled, np.empty(2 * (used + len(text)), np.uint32)
            self.spelled[:used] = before[:used]
        most = len(text) // 2 + 1
        out = np.empty(most, np.int32), np.empty(most, bool), np.empty(len(ends), np.int64)
        while not _fill(text, ends, self.kinds, self.slots, self.spelled, self.filled, *out):
            self.slots = _rehash(self.slots, np.zeros((4 * len(self.slots), 4), np.uint32))
        codes, stopped, last = out
        return _Batch(codes[: last[-1]].copy(), last, np.flatnonzero(stopped[: last[-1]]))

    def words(self) -> list[str]:
        """The words, in the order of their codes."""
        spelled = self.spelled[: self.filled[1]].tobytes()
        return spelled.decode("utf-32-le", "surrogatepass").split(" ")[:-1]


@kernel
def _rehash(old: _CodePoints, new: _CodePoints) -> _CodePoints:
    for entry in range(len(old)):
        slot = old[entry, 1] & (len(new) - 1)
        while old[entry, 0] and new[slot, 0]:
            slot = (slot + 1) & (len(new) - 1)
        for field in range(4):
            new[slot, field] |= old[entry, field]
    return new


@hot_kernel
def _same(text: _CodePoints, start: int, spelled: _CodePoints, at: int, length: int) -> bool:
    differences = 0
    for i in range(length):
        differences |= text[uint64(start + i)] ^ spelled[uint64(at + i)]
    return differences == 0


@kernel
def _fill(
    text: _CodePoints,
    ends: Ints,
    kinds: NDArray[np.uint8],
    slots: _CodePoints,
    spelled: _CodePoints,
    filled: Ints,
    codes: Codes,
    stopped: Bools,
    token_ends: Ints,
) -> bool:
    """Code each token, and enter each new word. False means that the table needs more room."""
    at = n_tokens = 0
    mask, after_stop = len(slots) - 1, False
    for unit in range(ends.size):
        while at < ends[unit]:
            kind = kinds[text[uint64(at)]]
            if kind != LETTER:
                after_stop |= kind == FULL_STOP
                at += 1
                continue
            start = end = at
            running = word_hash = 0
            while kind == LETTER or kind == JOINER:  # noqa: SIM109
                running = (running + text[uint64(at)]) * 0x2545F4914F6CDD1D
                at += 1
                if kind == LETTER:
                    end, word_hash = at, running
                kind = kinds[text[uint64(at)]]
            length, word_hash = end - start, (word_hash >> 32) & 0xFFFFFFFF
            slot = word_hash & mask
            while slots[slot, 0] and not (
                slots[slot, 1] == word_hash
                and slots[slot, 0] == length
                and _same(text, start, spelled, slots[slot, 3], length)
            ):
                slot = (slot + 1) & mask
            if not slots[slot, 0]:
                n_words, used = filled[0], filled[1]
                if 2 * n_words > mask:
                    return False
                slots[slot, 0], slots[slot, 1] = length, word_hash
                slots[slot, 2], slots[slot, 3] = n_words, used
                for i in range(length):
                    spelled[used + i] = text[start + i]
                spelled[used + length] = 32
                filled[0], filled[1] = n_words + 1, used + length + 1
            codes[n_tokens], stopped[n_tokens] = slots[slot, 2], after_stop
            n_tokens, after_stop = n_tokens + 1, False
        token_ends[unit] = n_tokens
    return True


def word_counts(tokens: Tokens) -> Ints:
    """How often each word occurs."""
    counts = np.zeros(len(tokens.words), np.int64)
    np.add.at(counts, tokens.codes, 1)  # bincount would first copy the codes to 64 bits.
    return counts


def count_matrix(
    tokens: Tokens, columns: Ints, n_columns: int, units: Ints | None = None
) -> sparse.csr_array:
    """Count each unit's tokens by column, with one row for each of `units` (by default, all).

    `columns` gives each word's column. Words may share one, and -1 leaves a word out.
    """
    starts, stops = tokens.offsets[:-1], tokens.offsets[1:]
    if units is not None:
        starts, stops = starts[units], stops[units]
    # Only the pages that are written to take up memory.
    most = int((stops - starts).sum())
    indices, counts = np.empty(most, np.int32), np.empty(most)
    indptr = np.zeros(len(starts) + 1, np.int64)
    _count(tokens.codes, starts, stops, columns, np.full(n_columns, -1), indptr, indices, counts)
    indices.resize(indptr[-1], refcheck=False)
    counts.resize(indptr[-1], refcheck=False)
    narrow = indptr.astype(np.int32) if indptr[-1] < 2**31 else indptr
    matrix = sparse.csr_array((counts, indices, narrow), shape=(len(starts), n_columns))
    matrix.sort_indices()
    return matrix


@kernel
def _count(
    codes: Codes,
    starts: Ints,
    stops: Ints,
    columns: Ints,
    last_cell: Ints,
    indptr: Ints,
    indices: Codes,
    counts: NDArray[np.float64],
) -> None:
    n_cells = 0
    for row in range(starts.size):
        for token in range(starts[row], stops[row]):
            column = columns[codes[token]]
            if column < 0:
                continue
            if last_cell[column] < indptr[row]:
                last_cell[column], indices[n_cells], counts[n_cells] = n_cells, column, 0
                n_cells += 1
            counts[last_cell[column]] += 1
        indptr[row + 1] = n_cells
