"""Runs a campaign in several processes, each with a sandbox and a subject of its own."""

import multiprocessing
import signal
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection, wait

from handlercheck.errors import Unusable
from handlercheck.lane import Setup
from handlercheck.report.model import Report

from .campaign import Campaign, Event, Orders
from .corpus import Corpus
from .ledger import Ledger

_FAREWELL_SECONDS = 5.0


def fuzz(setup: Setup, orders: Orders, processes: int = 1, show: Callable[[str], None] = lambda text: None) -> Report:
    """An interrupt ends the campaign early, with a report of what it has found."""
    corpus = Corpus(orders.corpus)
    corpus.prepare()
    ledger = Ledger(setup, orders, corpus)
    context = multiprocessing.get_context("fork")
    members: dict[Connection, int] = {}
    crew = []
    try:
        for member in range(processes):
            reader, writer = context.Pipe(duplex=False)
            members[reader] = member
            crew.append(context.Process(target=_serve, args=(setup, orders, member, writer, list(members))))
            crew[-1].start()
            writer.close()
        try:
            _listen(members, ledger, show)
        except KeyboardInterrupt:
            for process in crew:
                process.terminate()
            _listen(members, ledger, show, time.monotonic() + _FAREWELL_SECONDS)
            ledger.note(0, Unusable("the campaign was interrupted before its time was up"))
    finally:
        for process in crew:
            process.join(0 if members else _FAREWELL_SECONDS)
            if process.exitcode:
                ledger.note(0, Unusable(f"a fuzzing process ended with status {process.exitcode}"))
            process.kill()
    return ledger.report()


def _listen(members: dict[Connection, int], ledger: Ledger, show: Callable[[str], None], until: float = 0) -> None:
    while members and not (until and time.monotonic() > until):
        for reader in wait(list(members), timeout=1):
            assert isinstance(reader, Connection)
            try:
                ledger.note(members[reader], reader.recv())
            except EOFError:
                del members[reader]
        show(ledger.progress())


def _serve(setup: Setup, orders: Orders, member: int, writer: Connection, readers: list[Connection]) -> None:
    for reader in readers:
        reader.close()  # so that a write fails once the parent is gone

    def tell(event: Event) -> None:
        try:
            writer.send(event)
        except BrokenPipeError:
            campaign.stop()

    campaign = Campaign(setup, orders, tell, member)
    signal.signal(signal.SIGINT, lambda *_: None)  # the parent decides; SIG_IGN would pass to the subject
    signal.signal(signal.SIGTERM, lambda *_: campaign.stop())
    try:
        campaign.run()
    except Exception:
        tell(Unusable(f"handlercheck itself failed:\n{traceback.format_exc()}"))
