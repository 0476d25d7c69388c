"""How kernels are compiled and cached.

There are three kinds of kernel. `kernel` marks a helper that other kernels call. `entry` marks one
that Python calls. `address_of` turns a helper into a C function that kernels call by address, which
lets any game meet any algorithm with no further compiling.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from numba.core import config as numba_config
from numba.core import event, types
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import infer_global
from platformdirs import user_cache_path

from .errors import InputError
from .sources import relative_imports, source, with_imports, with_neighbours

_config: Any = numba_config  # Its attributes are made at run time.
_OPTIONS: dict[str, Any] = {"error_model": "numpy"}  # No checks for division by zero.
_HELPERS: list[Any] = []  # Numba keeps only weak references to them.


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Mark a function that kernels may call. To Python it stays an ordinary function."""
    return _register(function, inline=False)


def inlined[F: Callable[..., Any]](function: F) -> F:
    """Like `kernel`, for a hot helper that must be merged into its callers."""
    return _register(function, inline=True)


class _Helper(CPUDispatcher):
    """Takes every signed integer as int64. Numba would compile anew for each width and constant."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        plain = [types.unliteral(kind) for kind in args]
        wide = [types.int64 if kind in types.signed_domain else kind for kind in plain]
        return super().get_call_template(tuple(wide), kws)


def _register[F: Callable[..., Any]](function: F, inline: bool) -> F:
    bare = {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    helper = _Helper(function, targetoptions={"forceinline": inline, **bare, **_OPTIONS})
    _HELPERS.append(helper)
    infer_global(function, types.Dispatcher(helper))
    return function


def entry[F: Callable[..., Any]](function: F) -> F:
    """Mark a kernel that Python calls. It is compiled on first use and cached on disk."""
    with _cache_for(function):
        return cast(F, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))


def address_of(function: Callable[..., Any], signature: Any) -> int:
    """Compile `function` as a C function, or load it from the cache, and return its address."""
    return _c_function(function, signature).address


@cache  # Also keeps the machine code alive.
def _c_function(function: Callable[..., Any], signature: Any) -> Any:
    with _cache_for(function):
        return numba.cfunc(signature, cache=True, **_OPTIONS)(function)


@contextmanager
def on_compile(notify: Callable[[], None]) -> Generator[None]:
    """Call `notify` once, the first time that a kernel is not found in the cache."""

    class Listener(event.Listener):
        notified = False

        def on_start(self, event: Any) -> None:
            if not self.notified:
                self.notified = True
                notify()

        def on_end(self, event: Any) -> None:
            pass

    with event.install_listener("numba:run_pass", Listener()):
        yield


@contextmanager
def _cache_for(function: Callable[..., Any]) -> Generator[None]:
    """Point Numba's cache at a folder named after all the source that `function` may use.

    Numba itself watches only the kernel's own file, and would run stale code after an upgrade that
    changed one of its helpers.
    """
    chosen, file = _config.CACHE_DIR, Path(function.__code__.co_filename)
    folder = _fingerprint(file, function.__module__.startswith("evoplay."))
    _config.CACHE_DIR = str(_cache_root(chosen) / folder)
    try:
        yield
    finally:
        _config.CACHE_DIR = chosen


@cache
def _cache_root(chosen: str) -> Path:
    """A container or a cluster's node may have no home to write in."""
    usual = Path(chosen) if chosen else user_cache_path("evoplay")
    spare = Path(tempfile.gettempdir(), f"evoplay-kernels-{os.getuid()}")
    for root in usual, spare:
        with suppress(OSError):
            root.mkdir(0o700, parents=True, exist_ok=True)
            # Kernels are code, so a folder that someone else made for us is never used.
            if os.access(root, os.W_OK) and (root is usual or root.lstat().st_uid == os.getuid()):
                return root
    raise InputError(f"{usual}: cannot keep compiled kernels here. Set NUMBA_CACHE_DIR.")


@cache
def _fingerprint(file: Path, is_ours: bool) -> str:
    # A user's game imports the contract by its full name, so it is always included.
    shared = [Path(__file__).with_name(name) for name in ("contract.py", "chance.py")]
    own = [file] if is_ours else with_neighbours(file)
    digest = hashlib.sha256(f"{sys.version}{numba.__version__}{_config.BOUNDSCHECK}".encode())
    for path in with_imports([*own, *shared], relative_imports):
        digest.update(source(path))
    return digest.hexdigest()[:16]
