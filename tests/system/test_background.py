import threading

from textcls_core.system.background import WorkQueue


def test_work_takes_turns_and_a_failure_stops_nobody():
    queue, go, finished, order = WorkQueue(), threading.Event(), threading.Event(), []
    works = [go.wait, lambda: 1 / 0, lambda: order.append(1), lambda: order.append(2), finished.set]
    for work in works:
        queue.submit(work)
    assert [queue.ahead_of(work) for work in works] == [0, 1, 2, 3, 4] and len(queue) == 5
    go.set()
    assert finished.wait(30) and order == [1, 2]
