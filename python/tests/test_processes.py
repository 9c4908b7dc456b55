"""Threads, signals, `fork` and clusters."""

import io
import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster, get_worker
from tqdm import tqdm

import matwalk

PRIME = 998_244_353


class EnoughError(Exception):
    """Ends work that would take hours."""


def hours_of_work(progress: object = None) -> None:
    options: matwalk.Options = {"method": "dp", "progress": progress}
    matwalk.count("board:8x8", 10**9, mod=PRIME, **options)


def on_every_thread(n: int) -> tuple[object, ...]:
    """Work that is large enough to be shared out, by each way into the library."""
    table = matwalk.table("cycle:100", n, mod=PRIME, method="squaring")
    ring = matwalk.explore(0, lambda state: [(state + 1) % 20_000])
    return sum(table[0]) % PRIME, len(ring), matwalk.power([[2]], n, PRIME), matwalk.power([[2]], n)


def expected(n: int) -> tuple[object, ...]:
    return pow(2, n, PRIME), 20_000, [[pow(2, n, PRIME)]], [[2**n]]


def test_ctrl_c_interrupts_and_other_threads_run_meanwhile() -> None:
    has_begun = threading.Event()

    def interrupt() -> None:
        has_begun.wait()
        time.sleep(0.1)
        signal.raise_signal(signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            has_begun.set()
            hours_of_work()
    finally:
        signal.signal(signal.SIGINT, previous)
    assert matwalk.keypad(10) == 1424


def test_progress_is_reported_on_the_calling_thread_and_can_cancel() -> None:
    shares: list[float] = []

    def watch(stage: str, share: float) -> None:
        assert stage and threading.current_thread() is threading.main_thread()
        shares.append(share)
        if len(shares) >= 3 and share > 0:
            raise EnoughError

    with pytest.raises(EnoughError):
        hours_of_work(watch)
    assert 0 < shares[-1] < 1


def test_a_tqdm_bar_shows_progress() -> None:
    class Screen(io.StringIO):
        def write(self, text: str) -> int:
            if "stepping" in text and not self.closed:
                self.close()
                raise EnoughError
            return len(text)

    with pytest.raises(EnoughError):
        hours_of_work(tqdm(file=Screen(), mininterval=0, miniters=0))


def test_memory_that_others_take_is_not_counted() -> None:
    held: list[bytes] = []

    def allocate(_stage: str, _share: float) -> None:
        held.append(b"" if held else b"x" * 200_000_000)
        if len(held) > 10:
            raise EnoughError

    with pytest.raises(EnoughError):
        matwalk.count("board:8x8", 10**9, mod=PRIME, method="dp", max_memory=1e7, progress=allocate)


def test_several_threads_at_once() -> None:
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(on_every_thread, range(40, 46))) == [*map(expected, range(40, 46))]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_of_fork() -> None:
    assert on_every_thread(50) == expected(50)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(on_every_thread, [51]).get(timeout=120) == expected(51)


def test_rows_are_split_over_a_dask_cluster() -> None:
    graph = matwalk.Graph("board:4x4")
    blocks = [graph.vertices[first : first + 4] for first in range(0, len(graph), 4)]

    def rows_of(graph, block, moves):
        worker = get_worker()
        share = worker.memory_manager.memory_limit // worker.state.nthreads
        return matwalk.table(graph, moves, source=block, max_memory=share // 4, threads=1)

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, memory_limit="1GB", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        shared = client.scatter(graph, broadcast=True)
        parts = [client.submit(rows_of, shared, block, 100) for block in blocks]
        rows = [row for part in client.gather(parts) for row in part]
        with pytest.raises(matwalk.LimitError, match="the limit is 250 MB"):
            client.submit(rows_of, shared, blocks[0], 10**9).result()
    assert rows == matwalk.table(graph, 100)
