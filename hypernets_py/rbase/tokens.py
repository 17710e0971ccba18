"""Split texts into words and count them, by a table that gives each character its kind."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..checks import Bools, Ints
from ..runtime.kernels import hot_kernel, kernel
from ..runtime.threads import thread_map, worker_count

# A JOINER is part of a word only between two letters. A FULL_STOP is a SPACE that ends a sentence.
SPACE, LETTER, JOINER, FULL_STOP = range(4)

Codes = NDArray[np.int32]
_CodePoints = NDArray[np.uint32]
_BATCH_CHARACTERS = 4_000_000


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
    # Batches bound the memory, and let the threads share the work.
    n_batches = max(ends[-1] // _BATCH_CHARACTERS, 1) * (
        worker_count(None) if ends[-1] > 3e5 else 1
    )
    cuts = np.unique(np.searchsorted(ends, np.linspace(0, ends[-1], n_batches + 1))).tolist()

    def scan(span: tuple[int, int]) -> tuple[Tokens, Ints]:
        joined = normalise(" ".join(texts[span[0] : span[1]]) + " ")
        return _scan(joined, ends[span[0] + 1 : span[1] + 1] - ends[span[0]], kinds)

    batches = thread_map(scan, list(itertools.pairwise(cuts)))
    if len(batches) == 1:
        return batches[0]
    codes = np.empty(sum(len(batch.codes) for batch, _ in batches), np.int32)
    offsets, stops, done = [np.zeros(1, np.int64)], [np.zeros(0, np.int64)], 0
    known: dict[str, int] = {}
    while batches:
        batch, batch_stops = batches.pop(0)
        shared = np.array([known.setdefault(word, len(known)) for word in batch.words], np.int32)
        shared.take(batch.codes, out=codes[done : done + len(batch.codes)], mode="clip")
        offsets.append(done + batch.offsets[1:])
        stops.append(done + batch_stops)
        done += len(batch.codes)
    return Tokens(codes, np.concatenate(offsets), list(known)), np.concatenate(stops)


def _scan(joined: str, ends: Ints, kinds: NDArray[np.uint8]) -> tuple[Tokens, Ints]:
    text = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    most = len(text) // 2 + 1
    codes, stopped = np.empty(most, np.int32), np.empty(most, bool)
    offsets, spelled = np.zeros(len(ends) + 1, np.int64), np.empty(len(text), np.uint32)
    n_slots = 1 << 16
    while (
        used := _fill(
            text, ends, kinds, np.zeros((n_slots, 4), np.uint32), codes, stopped, offsets, spelled
        )
    ) < 0:
        n_slots *= 8
    words = spelled[:used].tobytes().decode("utf-32-le", "surrogatepass").split(" ")[:-1]
    return Tokens(codes[: offsets[-1]].copy(), offsets, words), np.flatnonzero(
        stopped[: offsets[-1]]
    )


@hot_kernel
def _same(text: _CodePoints, start: int, spelled: _CodePoints, at: int, length: int) -> bool:
    differences = 0
    for i in range(length):
        differences |= text[np.uint64(start + i)] ^ spelled[np.uint64(at + i)]
    return differences == 0


@kernel
def _fill(
    text: _CodePoints,
    ends: Ints,
    kinds: NDArray[np.uint8],
    slots: _CodePoints,
    codes: Codes,
    stopped: Bools,
    offsets: Ints,
    spelled: _CodePoints,
) -> int:
    """Code each token, and spell each new word, with a space, in `spelled`.

    A slot of the hash table holds a word's length, hash, code and place in `spelled`.
    Returns how much of `spelled` is used, or -1 if the table is too small.
    """
    at = n_tokens = n_words = used = 0
    mask, after_stop = len(slots) - 1, False
    for unit in range(ends.size):
        while at < ends[unit]:
            kind = kinds[text[np.uint64(at)]]
            if kind != LETTER:
                after_stop |= kind == FULL_STOP
                at += 1
                continue
            start = end = at
            running = word_hash = 0
            while kind == LETTER or kind == JOINER:  # noqa: SIM109
                running = (running + text[np.uint64(at)]) * 0x2545F4914F6CDD1D
                at += 1
                if kind == LETTER:
                    end, word_hash = at, running
                kind = kinds[text[np.uint64(at)]]
            length, word_hash = end - start, (word_hash >> 32) & 0xFFFFFFFF
            slot = word_hash & mask
            while slots[slot, 0] and not (
                slots[slot, 1] == word_hash
                and slots[slot, 0] == length
                and _same(text, start, spelled, slots[slot, 3], length)
            ):
                slot = (slot + 1) & mask
            if not slots[slot, 0]:
                if 2 * n_words > mask:
                    return -1
                slots[slot, 0], slots[slot, 1] = length, word_hash
                slots[slot, 2], slots[slot, 3] = n_words, used
                for i in range(length):
                    spelled[used + i] = text[start + i]
                spelled[used + length] = 32
                n_words, used = n_words + 1, used + length + 1
            codes[n_tokens], stopped[n_tokens] = slots[slot, 2], after_stop
            n_tokens, after_stop = n_tokens + 1, False
        offsets[unit + 1] = n_tokens
    return used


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
