"""A Celery worker for each queue, in threads of this process, and the periodic jobs."""

import os
import socket
import threading
import time

from celery.bootsteps import RUN  # type: ignore[attr-defined]
from celery.worker import WorkController, state
from celery.worker.consumer import Consumer
from django.conf import settings
from django.utils.module_loading import autodiscover_modules

from core import periodic
from core.queues import Queue
from doorkeep.workers.celery import create_app


class _PromptConsumer(Consumer):
    def perform_pending_operations(self) -> None:
        """Runs before each wait for messages. Told to stop, Celery would otherwise wait once more, for 2 seconds."""
        super().perform_pending_operations()
        # It also runs as the consumer shuts down, which must go on to give its unacknowledged messages back.
        if self.blueprint.state == RUN:
            state.maybe_shutdown()


class Pools:
    def __init__(self) -> None:
        autodiscover_modules("tasks")
        self._threads = [
            threading.Thread(target=self._worker_for(queue).start, name=f"celery-{queue}", daemon=True)
            for queue in Queue
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()
        periodic.start()

    def stop(self) -> None:
        """Take no more messages, and wait for the tasks in hand. Each worker sees the flag and stops itself."""
        state.should_stop = os.EX_OK  # type: ignore[assignment]
        deadline = time.monotonic() + settings.SHUTDOWN_SECONDS
        for thread in self._threads:
            thread.join(deadline - time.monotonic())

    @staticmethod
    def _worker_for(queue: Queue) -> WorkController:
        # A task that only hands work to the event loop runs in the consumer's own thread, so it is never prefetched.
        pool, size = ("threads", settings.BACKGROUND_THREADS) if queue == Queue.BACKGROUND else ("solo", 1)
        # An app for each, because Celery keeps the choice of queues on the app.
        return WorkController(
            app=create_app(),
            hostname=f"{queue}@{socket.gethostname()}",
            queues=[queue.value],
            pool_cls=pool,
            consumer_cls=_PromptConsumer,
            concurrency=size,
            use_eventloop=False,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
