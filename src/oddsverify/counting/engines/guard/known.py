"""The closed list: what a trial run may share with the user's program.

Each entry gives the same result for the same arguments, keeps nothing between calls, and reaches
nothing but its arguments. Given a stand-in, it asks for the value or fails: it never decides by the type alone.
"""

import heapq
import re
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from types import EllipsisType, NoneType, NotImplementedType
from typing import TypeVar

import numpy as np

from oddsverify.counting.cards import Card
from oddsverify.counting.libraries import is_class, is_library_class, is_ours

T = TypeVar("T")

# Values that cannot change, and that hold nothing else.
ATOMS = frozenset(
    {NoneType, bool, int, float, complex, str, bytes, Fraction, Decimal, range, slice, Card, re.Pattern}
    | {EllipsisType, NotImplementedType}
    | {kind for kind in np.sctypeDict.values() if issubclass(kind, (np.number, np.bool_, np.str_))}
)

# The built-in types that a user's class may derive from, the most specific first. Only containers can change.
CONTAINERS: tuple[type, ...] = (OrderedDict, defaultdict, dict, list, set, deque, bytearray)
VALUES: tuple[type, ...] = (tuple, frozenset, int, float, str, bytes)

_EVERYTHING = "*"  # Every public name that the module has.
# The functions, classes and constants that are shared, by module.
_SHARED_NAMES = {
    "builtins": """abs all any ascii bin bool bytearray bytes chr classmethod complex dict divmod enumerate filter
        float format frozenset hex int isinstance issubclass iter len list map max min next object oct ord pow
        property range repr reversed round set slice sorted staticmethod str sum super tuple zip hash
        __build_class__""",
    "math": _EVERYTHING,
    "array": "array",
    "colorsys": _EVERYTHING,
    "cmath": _EVERYTHING,
    "itertools": _EVERYTHING,
    "bisect": _EVERYTHING,
    "heapq": _EVERYTHING,
    "operator": """abs add and_ attrgetter concat contains countOf delitem eq floordiv ge getitem gt iadd iand
        ifloordiv imod imul index indexOf inv invert ior isub itemgetter itruediv ixor le lshift lt methodcaller mod
        mul ne neg not_ or_ pos pow rshift setitem sub truediv truth xor""",
    "functools": "cache cached_property cmp_to_key lru_cache partial reduce total_ordering wraps",
    "collections": "ChainMap Counter OrderedDict UserDict UserList defaultdict deque namedtuple",
    "collections.abc": """Callable Collection Container Hashable Iterable Iterator Mapping MutableMapping
        MutableSequence MutableSet Reversible Sequence Set Sized""",
    "numbers": "Complex Integral Number Rational Real",
    "fractions": "Fraction",
    "decimal": "Decimal localcontext",
    "statistics": "fmean mean median median_high median_low mode multimode pstdev pvariance stdev variance",
    "dataclasses": "MISSING _HAS_DEFAULT_FACTORY asdict astuple dataclass field fields replace",
    "enum": "Enum Flag IntEnum IntFlag ReprEnum StrEnum auto property",
    "abc": "ABC abstractmethod",
    "typing": "Any Dict Generic List NamedTuple Optional Set Tuple Union assert_never cast",
    "types": "MappingProxyType SimpleNamespace",
    "contextlib": "contextmanager nullcontext suppress",
    "copy": "copy deepcopy",
    "sys": "float_info version_info",
    "re": "compile findall finditer fullmatch match search split sub A ASCII I IGNORECASE",
    "json": "dumps loads",
    "struct": "calcsize pack unpack unpack_from",
    "base64": "b64decode b64encode",
    "binascii": "crc32 hexlify unhexlify",
    "zlib": "crc32",
    "hashlib": "blake2b blake2s md5 new sha1 sha224 sha256 sha384 sha3_256 sha3_512 sha512",
    "hmac": "compare_digest digest new",
    "numpy": """all allclose amax amin any append arange argmax argmin argsort argwhere array array_equal asarray
        bincount clip column_stack concatenate copy count_nonzero cumprod cumsum delete diag diagonal diff digitize dot
        eye flatnonzero flip fliplr flipud full full_like hstack insert interp isclose isin linspace max mean median
        min nonzero ones ones_like outer prod ravel repeat reshape roll rot90 round searchsorted sort stack std sum take
        tile trace transpose unique var vstack where zeros zeros_like""",
}

# Library classes whose objects are nothing but their attributes, so that they can be copied like a user's.
_PLAIN_CLASSES = {
    "collections": "ChainMap UserDict UserList",
    "collections.abc": _SHARED_NAMES["collections.abc"],
    "enum": "Enum Flag IntEnum IntFlag ReprEnum StrEnum property",
    "types": "DynamicClassAttribute SimpleNamespace",
    "abc": "ABC",
    "typing": "Generic",
}

# The ids of the shared functions that write to a list without calling its methods.
HEAP_FUNCTIONS = frozenset(id(getattr(heapq, name)) for name in heapq.__all__)
CACHED_FUNCTION = type(lru_cache(abs))  # The type of any function under `cache` or `lru_cache`.

# The modules that write methods into a user's dataclass, named tuple, enum or ordered class.
CLASS_HELPERS = frozenset({"collections", "dataclasses", "enum", "functools", "reprlib"})

_NEVER_CHANGED: set[int] = set()  # The ids of the classes that `never_changed` has marked.


def never_changed(kind: type[T]) -> type[T]:
    """Mark an internal class of ours whose objects hold only numbers, and are never changed once they are handed out.

    A twin shares them, which spares it copying and comparing some for each state of a solved game.
    """
    _NEVER_CHANGED.add(id(kind))
    return kind


def is_shared(thing: object) -> bool:
    """Tell whether a trial run may use this very object, with no copy."""
    if id(thing) in _shared_objects(len(sys.modules)) or issubclass(type(thing), np.dtype):
        return True
    if id(type(thing)) in _NEVER_CHANGED:
        return True
    if type(thing) is object:  # A bare object is a sentinel, and can hold nothing.
        return True
    return is_class(thing) and issubclass(thing, BaseException) and is_library_class(thing)


def is_transparent(kind: type) -> bool:
    """Tell whether the objects of a class hold nothing but their attributes and their items, and so can be copied."""
    plain_classes = _plain_classes(len(sys.modules))
    return all(id(base) in plain_classes or not is_library_class(base) or is_ours(base) for base in kind.__mro__)


# The tables below are keyed by id, since hashing an object could run the user's code. `modules_loaded` serves only
# as the key of their caches, so that they are made again after an import.


@lru_cache(maxsize=1)
def _shared_objects(modules_loaded: int) -> dict[int, object]:
    """Give, by id, all that is shared: the listed names, numpy's ufuncs, and the types of atoms other than ours."""
    ufuncs = [thing for thing in vars(np).values() if isinstance(thing, np.ufunc)]
    others = [*ufuncs, str.maketrans, *ATOMS - {Card}]
    return _look_up(_SHARED_NAMES) | {id(thing): thing for thing in others}


@lru_cache(maxsize=1)
def _plain_classes(modules_loaded: int) -> dict[int, object]:
    """Give, by id, the library classes that may be among the bases of an object that is copied."""
    return _look_up(_PLAIN_CLASSES) | {id(base): base for base in (object, Counter, *CONTAINERS, *VALUES)}


def _look_up(names_by_module: dict[str, str]) -> dict[int, object]:
    """Give the objects that a table names, by id. A module that nobody has imported cannot have been reached."""
    objects = {}
    for module_name, listed in names_by_module.items():
        module = sys.modules.get(module_name)
        if module is None:
            continue
        names = listed.split()
        if listed == _EVERYTHING:
            names = [name for name in dir(module) if not name.startswith("_")]
        for name in names:
            thing = getattr(module, name, None)  # Not every version of a library has every name.
            if thing is not None:
                objects[id(thing)] = thing
    return objects
