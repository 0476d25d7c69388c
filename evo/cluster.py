"""A Dask cluster as a crew.

A Dask worker runs tasks in threads, and a run needs a process to itself: it borrows the global
random generator, and it may crash. So each task is passed on to one of `Deputies` there.
"""

import asyncio
import logging
import os
import pickle
import shutil
import threading
import time
import uuid
import zlib
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..games import InputError
from .deputies import Deputies, WorkerDied
from .pool import Context, Hire

if TYPE_CHECKING:
    from distributed import Client

type Cluster = str | Client
"""A scheduler's address, or a client of one."""

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 4
_COUNT_SECONDS = 1.0  # How long a count of the workers is believed.
_IDLE_SECONDS = 600  # Deputies whose client has been silent for so long make room for others.


@contextmanager
def connected(cluster: Cluster | None, code: Iterable[str] = ()) -> Generator[Hire | None]:
    """Reach the cluster and check its version. `code` names the user's files that jobs need."""
    if cluster is None:
        yield None
        return
    if find_spec("distributed") is None:
        raise InputError("a cluster needs Dask. Install Evoplay's `dask` extra.")
    from distributed import Client

    from .parcels import Parcel

    with ExitStack() as stack:
        client = cluster
        if not isinstance(client, Client):
            client, own_log = _connect(client), logging.getLogger("distributed.client")
            stack.callback(own_log.setLevel, own_log.level)
            own_log.setLevel(logging.CRITICAL + 1)  # A lost connection is reported once, by us.
            stack.callback(client.close)
        _require_same_version(client)
        if not client.nthreads():
            log.warning("The cluster has no workers yet. Start some with `dask worker`.")
        yield lambda context: _Workers(client, Parcel(context, code))


def _connect(address: object) -> Client:
    from distributed import Client

    if not (isinstance(address, str) and address.strip()):
        raise InputError(f"cluster = {address!r}: give an address such as tcp://HOST:8786.")
    try:
        with ThreadPoolExecutor(1) as thread:  # A notebook's own event loop is busy.
            thread.submit(asyncio.run, _knock(address)).result()
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        reason = str(error.__cause__ or error).rpartition(">: ")[2].rstrip(".")
        raise InputError(
            f"{address}: no Dask scheduler can be reached there ({reason}). Give the address "
            "that `dask scheduler` prints, and for tls:// set Dask's TLS settings."
        ) from None


async def _knock(address: str) -> None:
    """A `Client` that fails to connect is slow and noisy to get rid of, so this goes first."""
    from distributed import Security
    from distributed.comm.core import connect

    tls = Security().get_connection_args("client")  # From Dask's own configuration.
    await (await connect(address, _CONNECT_SECONDS, **tls)).close()


def _require_same_version(client: Client) -> None:
    if client.status != "running":
        raise InputError("this Dask client is closed. Make a new one.")
    # The question is put with the standard library alone, as Evoplay may be missing there.
    found: Any = client.run(metadata.version, "evoplay", on_error="return")
    try:
        found["the scheduler"] = client.run_on_scheduler(metadata.version, "evoplay")
    except ImportError as error:
        found["the scheduler"] = error
    for place, version in found.items():
        _require_version(place, version if isinstance(version, str) else None, _version())


def _version() -> str:
    return metadata.version("evoplay")


def _require_version(place: str, found: str | None, wanted: str) -> None:
    if found != wanted:
        has = f"Evoplay {found}" if found else "no Evoplay"
        raise InputError(f"{place} has {has}. Install {wanted} on the whole cluster, as here.")


class _Workers:
    """The `Crew`. Dask itself hands a dead worker's tasks to another."""

    def __init__(self, client: Client, parcel: Context) -> None:
        self._client, self._token = client, uuid.uuid4().hex
        self._terms = self._token, _version(), zlib.compress(pickle.dumps(parcel))
        self._size, self._counted = 0, -_COUNT_SECONDS
        self._pending: dict[Any, Future[Any]] = {}

    @property
    def size(self) -> int:
        if self._client.status != "running":
            raise _lost()
        if time.monotonic() > self._counted + _COUNT_SECONDS:
            try:
                threads: Any = self._client.nthreads()
            except OSError:
                raise _lost() from None
            self._size, self._counted = sum(threads.values()), time.monotonic()
        return self._size

    @property
    def ready(self) -> bool:
        return self.size > 0

    @property
    def has_lost_a_worker(self) -> bool:
        return not self.size

    def submit[T](self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        call = pickle.dumps((function, *arguments))
        task = self._client.submit(_delegate, *self._terms, call, key=f"evoplay-{uuid.uuid4().hex}")
        future = self._pending[task] = Future[T]()
        task.add_done_callback(self._deliver)
        return future

    def _deliver(self, task: Any) -> None:
        from distributed import KilledWorker

        with suppress(KeyError, InvalidStateError):  # It has been abandoned.
            future = self._pending[task]
            try:
                future.set_result(task.result())
            except KilledWorker:
                future.set_exception(WorkerDied("several Dask workers died while they had it"))
            except BaseException as error:
                is_lost = task.cancelled() or self._client.status != "running"
                future.set_exception(_lost() if is_lost else error)
            del self._pending[task]

    def close(self, abandon: bool) -> None:
        pending, self._pending = self._pending.copy(), {}
        for future in pending.values():
            future.cancel()
        if self._client.status == "running":
            with suppress(OSError):
                self._client.cancel([*pending])
                self._client.run(_dismiss, self._token, on_error="ignore")


def _lost() -> InputError:
    return InputError("the connection to the cluster is lost. What was finished is kept.")


# The rest runs on Dask's workers.

_teams: dict[str, Deputies] = {}
_last_heard: dict[str, float] = {}
_lock = threading.Lock()


def _delegate(token: str, version: str, parcel: bytes, call: bytes) -> Any:
    from distributed import get_worker

    from .parcels import Parcel

    worker = get_worker()
    with _lock:
        if token not in _teams:
            _require_version("a worker that joined later", _version(), version)
            context = pickle.loads(zlib.decompress(parcel))
            (scratch := Path(worker.local_directory, token)).mkdir(exist_ok=True)
            context.scratch = str(scratch)
            _teams[token] = Deputies(os.process_cpu_count() or 1, context)
        team, _last_heard[token] = _teams[token], time.monotonic()
        silent = [
            each
            for each, heard in _last_heard.items()
            if heard + _IDLE_SECONDS < time.monotonic() and not _teams[each].busy
        ]
    for each in silent:
        _dismiss(each, worker)
    return team.call(Parcel.call, *pickle.loads(call))


def _dismiss(token: str, dask_worker: Any) -> None:
    with _lock:
        team = _teams.pop(token, None)
        _last_heard.pop(token, None)
    if team:
        team.close(abandon=True)
        shutil.rmtree(Path(dask_worker.local_directory, token), ignore_errors=True)
