"""The builtins and modules that a program sees."""

import builtins
import random
import sys
import typing
import warnings
from collections.abc import Callable, Sequence
from importlib import import_module, machinery
from types import ModuleType
from typing import Any, NoReturn

from .match import changing, leave_shared_instance, multiplying, now
from .protocol import CALL_DEPTH, MODULE_NAME

# Everything in these is safe for matches to share: it keeps no state and reflects on nothing.
_SHARED_WHOLE = ("__future__", "bisect", "cmath", "heapq", "itertools", "math")
# Of these, only the names listed are.
_SHARED_NAMES = {
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "collections.abc": "Callable Iterable Iterator Mapping Sequence",
    "copy": "copy",
    "dataclasses": "asdict astuple dataclass field replace",
    "fractions": "Fraction",
    "functools": "cache cmp_to_key lru_cache partial reduce",
    "operator": "add eq ge gt itemgetter le lt mul ne neg sub truediv",
    "statistics": "StatisticsError correlation covariance fmean geometric_mean harmonic_mean "
    "linear_regression mean median median_high median_low mode multimode pstdev pvariance "
    "quantiles stdev variance",
    "string": "ascii_letters ascii_lowercase ascii_uppercase digits",
    "typing": "Any Callable ClassVar Dict Final Iterable List Literal Mapping NamedTuple "
    "Optional Sequence Set Tuple Union",
}
_UNSHARED = ("abc", "array", "decimal", "enum", "json", "numbers", "re")
REFLECTIVE_BUILTINS = frozenset(
    {"compile", "delattr", "dir", "eval", "exec", "globals", "id", "locals", "setattr", "vars"}
)
# There are no files to import from later, so what the library imports lazily is loaded now.
_LOADED_LAZILY = (
    "annotationlib contextlib copyreg encodings.ascii encodings.latin_1 inspect linecache "
    "unicodedata weakref _pylong encodings.cp1252 encodings.raw_unicode_escape "
    "encodings.unicode_escape encodings.utf_8_sig encodings.utf_16 encodings.utf_16_be "
    "encodings.utf_16_le encodings.utf_32 encodings.utf_32_be encodings.utf_32_le"
)

MODULES = {
    name: import_module(name)
    for name in sorted({*_SHARED_WHOLE, *_SHARED_NAMES, *_UNSHARED, "random"})
}


def _shared_view(name: str) -> ModuleType:
    view = ModuleType(name)
    vars(view).clear()
    vars(view).update({each: getattr(MODULES[name], each) for each in _SHARED_NAMES[name].split()})
    vars(view).update(__name__=name, __getattr__=leave_shared_instance)
    return view


_SHARED_MODULES = {name: _shared_view(name) for name in _SHARED_NAMES}
_SHARED_MODULES |= {name: MODULES[name] for name in _SHARED_WHOLE}


def _importer(modules: dict[str, ModuleType]) -> Callable[..., Any]:
    def import_(
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = None,
        level: int = 0,
    ) -> ModuleType:
        if isinstance(fromlist, list):  # The interpreter's own imports; a statement gives a tuple.
            return __import__(name)
        if level or name not in MODULES:
            offered = ", ".join(each for each in MODULES if each != "__future__")
            raise ImportError(f"cannot import {'.' * level + name!r}; the modules are {offered}")
        if name not in modules:
            return now.match.random_module if name == "random" else leave_shared_instance()
        return modules[name if fromlist else name.partition(".")[0]]

    return import_


def _unavailable(name: str, because: str) -> Callable[..., NoReturn]:
    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise PermissionError(f"{name}() is not available: a strategy has no {because}")

    return refuse


def _exit(code: object = None) -> NoReturn:
    raise SystemExit(code)


_numbered: dict[int, tuple[int, object]] = {}


def _numbered_id(target: object, /) -> int:
    """Addresses differ between builds, so `id` counts. It keeps the object, and so the address."""
    return _numbered.setdefault(id(target), (len(_numbered) + 1, target))[0]


_SITE_BUILTINS = ("copyright", "credits", "help", "license")
_BUILTINS = {name: value for name, value in vars(builtins).items() if name not in _SITE_BUILTINS}
_BUILTINS |= {
    "open": _unavailable("open", "files"),
    "input": _unavailable("input", "keyboard"),
    "breakpoint": _unavailable("breakpoint", "debugger"),
    "exit": _exit,
    "quit": _exit,
    "<changing>": changing,
    "<multiplying>": multiplying,
}
LONE_BUILTINS = _BUILTINS | {"__import__": _importer(MODULES), "id": _numbered_id}
SHARED_BUILTINS = {name: _BUILTINS[name] for name in _BUILTINS if name not in REFLECTIVE_BUILTINS}
SHARED_BUILTINS |= {
    "__import__": _importer(_SHARED_MODULES),
    "<getattr>": getattr,
    "<leave>": leave_shared_instance,
}


class _RunningModule:
    """Stands for the program in `sys.modules`, where the library looks up an annotation's names."""

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        return now.match.scope


class _NoCaches:
    """`typing` would otherwise compare one match's type arguments with another's."""

    def __getitem__(self, function: object) -> object:
        return function


def _refuse_files(event: str, _: object) -> None:
    """Opening a file would trap, and the compiler tries to, to quote a syntax error's line."""
    if event == "open":
        raise PermissionError("a strategy has no files")


def install() -> None:
    """Cut the interpreter off from the system. Runs once, before its memory is saved."""
    for name in _LOADED_LAZILY.split():
        import_module(name)
    sys.meta_path[:] = [machinery.BuiltinImporter]
    sys.modules[MODULE_NAME] = typing.cast(ModuleType, _RunningModule())
    sys.addaudithook(_refuse_files)
    sys.stdout = sys.stderr = now
    sys.unraisablehook = lambda _: None
    sys.setrecursionlimit(CALL_DEPTH)
    warnings.simplefilter("ignore")
    vars(typing)["_caches"] = _NoCaches()

    seed = random.Random.seed

    def seed_from_match(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, now.match.next_seed() if a is None else a, version)

    random.Random.seed = seed_from_match  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed  # It was bound before the change above.
    random.seed(0)
