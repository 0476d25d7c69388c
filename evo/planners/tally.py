"""A hash table that counts how often each key has been seen."""

from ...games.compiling import inlined
from ...games.glance import mix
from ...games.memory import Array, Int64, Struct, Table, rows, u64

_COUNT, _ERA = (1 << 16) - 1, ((1 << 12) - 1) << 16  # An entry's low bits. The rest are the key's.
_PROBES = 8


class Tally(Struct):
    """A key that finds no room takes another's place, so a crowded table forgets a little."""

    entries: Table[Int64]
    mask: Int64  # Only this many entries, plus one, are in use. A small table stays in the cache.
    era: Int64  # Entries of other eras count as empty.


def tally_over(entries: Array) -> tuple[object, ...]:
    """The value of an empty `Tally` field. The caller keeps `entries`, 2**n int64 zeros."""
    return (entries.ctypes.data, len(entries), []), len(entries) - 1, 1


@inlined
def wipe(tally: Tally, keys: int) -> None:
    """Forget everything at once, and make room for about this many keys."""
    tally.era += 1
    size = 1024
    while size < 2 * keys and size < tally.entries.length:
        size *= 2
    tally.mask = size - 1


@inlined
def count(tally: Tally, key: int, more: int) -> int:
    """How often `key` has been counted. Then count it `more` times."""
    key, entries = mix(key, tally.era), rows(tally.entries)
    label = (key & ~(_ERA | _COUNT)) | ((tally.era << 16) & _ERA)
    place = key & tally.mask
    for _ in range(_PROBES):
        entry = entries[u64(place)]
        if entry & ~_COUNT == label:
            entries[u64(place)] = label | min((entry & _COUNT) + more, _COUNT)
            return entry & _COUNT
        if entry & _ERA != label & _ERA:
            break
        place = (place + 1) & tally.mask
    if more:
        entries[u64(place)] = label | more
    return 0
