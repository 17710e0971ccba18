import signal
import threading
import time

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from hypernets_py.runtime.blas import single_threaded_blas
from hypernets_py.runtime.threads import checkpoint, thread_map, worker_count


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_tasks_really_overlap_and_come_back_in_order():
    barrier = threading.Barrier(3, timeout=60)
    assert thread_map(lambda task: (barrier.wait(), task)[1], range(6), 3) == list(range(6))


def test_the_first_error_in_order_is_raised_even_if_it_comes_last():
    def fail(task):
        time.sleep(0.1 if task == 0 else 0)
        raise ValueError(task)

    with pytest.raises(ValueError, match="0"):
        thread_map(fail, range(4), 2)


@pytest.mark.usefixtures("interruptible")
def test_an_interrupt_ends_a_task_that_another_thread_is_in():
    barrier, ended = threading.Barrier(2, timeout=60), threading.Event()

    def task(index):
        barrier.wait()
        if index == 0:
            time.sleep(0.1)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            while True:
                checkpoint()
        finally:
            ended.set()

    with pytest.raises(KeyboardInterrupt):
        thread_map(task, range(2), 2)
    assert ended.wait(60)


def test_a_worker_starts_no_threads_of_its_own():
    assert thread_map(lambda _: worker_count(8), range(2), 2) == [1, 1]
    assert worker_count(8) == 8


def test_blas_is_held_to_one_thread_and_then_restored():
    with threadpool_limits(2, "blas"):
        assert thread_map(lambda _: blas_threads(), range(2), 2) == [{1}, {1}]
        assert blas_threads() == {2}


def test_the_limit_outlasts_the_thread_that_set_it():
    entered, released, seen = threading.Event(), threading.Event(), []

    def other():
        with single_threaded_blas():
            entered.set()
            released.wait(60)
            seen.append(blas_threads())

    with threadpool_limits(2, "blas"):
        thread = threading.Thread(target=other)
        with single_threaded_blas():
            thread.start()
            entered.wait(60)
        released.set()
        thread.join()
        assert (seen, blas_threads()) == ([{1}], {2})
