"""Promises 1 to 3, under any order of calls, decisions, revocations and worker messages.

The machine stands where the broker does, so that it can hold back, reorder and repeat messages. Everything else is
real: the gateway's path, the decisions, the worker's code, the database and an upstream over HTTP.
"""

import asyncio
from dataclasses import dataclass, field
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from agents import callers, issuing, profiles, rules
from agents.conditions import Operator
from agents.models import Agent
from agents.rules import Span
from approvals import calling, decisions, delivery, panels, sweep, toolbox
from approvals.models import Call
from approvals.models.call import UNSENT
from approvals.waiting import Line
from connectors import actions, pool
from connectors.choices import Permission
from connectors.models import Connection, Grant
from core import loop, outbound, policy_cache
from core.errors import Refused
from core.ids import new_id
from core.models import Person
from core.queues import Queue
from tests.harness.waiting import eventually

FORBIDDEN = 1000
REVOCATIONS = ["switch", "limit", "token", "stop"]
amounts = st.sampled_from([1, 2, 3, FORBIDDEN])
people = st.integers(0, 1)
picks = st.sampled_from([0, 0, 0, 1, -1])
revocations = st.sampled_from(REVOCATIONS)


@dataclass
class Expected:
    """What the people involved know of one call."""

    proposed: dict
    shown: dict
    token_id: str
    revision: int = 0
    approvals: set = field(default_factory=set)
    is_cleared: bool = False
    is_dead: bool = False
    times_sent: int = 0

    @property
    def is_live(self):
        return not (self.is_dead or self.times_sent)


class Gateway(RuleBasedStateMachine):
    def __init__(self, upstream, messages):
        super().__init__()
        self.upstream, self.messages = upstream, messages
        upstream.calls.clear()
        messages.clear()
        self.expected, self.accounted_for, self.callers = {}, 0, []
        self.people = [Person.objects.create(username=new_id(), role="admin") for _ in range(2)]
        self.admin = self.people[0]
        self.agent = Agent.objects.create(name="Tester", slug=new_id(), hold_seconds=0)
        self.connection = Connection.objects.create(connector_key="custom", url=upstream.url)
        Grant.objects.create(connection=self.connection)
        self.action = self.connection.actions.create(
            name="send_payment",
            exposed_name=new_id(),
            definition=upstream.tools[0],
            inferred_class="write",
            permission="ask",
        )
        self.agent.chosen_connections.add(self.connection)
        self.token, _ = issuing.issue(actor=self.admin, agent=self.agent, person=self.admin)
        self.revoked, self.is_off, self.has_limit, self.is_always_allowed = set(), False, False, False

    def teardown(self):
        profiles.set_stopped(actor=self.admin, agent=self.agent, stopped=True)
        for waiting in self.callers:
            waiting.cancel()

    def pick(self, number):
        """Mostly a call that can still run, since little can go wrong with the others."""
        if not any(expected.is_live for expected in self.expected.values()):
            self.call(4 + len(self.expected))
        ids = sorted(self.expected, key=lambda call_id: not self.expected[call_id].is_live)
        call_id = ids[number % len(ids)]
        return call_id, self.expected[call_id]

    def is_forbidden(self, arguments):
        return self.is_off or (self.has_limit and arguments["amount"] >= FORBIDDEN)

    @initialize(needed=st.integers(1, 2), amount=amounts)
    def start(self, needed, amount):
        self.needed = needed
        panels.change(actor=self.admin, connection=self.connection, approvals_needed=needed)
        self.call(amount)

    @rule(amount=amounts)
    def call(self, amount):
        self.send({"amount": amount, "to": "rent"})

    @rule(number=picks)
    def repeat(self, number):
        self.send(dict(reversed(self.pick(number)[1].proposed.items())))

    def send(self, arguments):
        snapshot = policy_cache.current()
        caller = callers.by_token_id(snapshot, self.token.pk)
        work = toolbox.call_tool(snapshot, caller, self.action.exposed_name, arguments, Line())
        queued = len(self.messages)
        # An Allowed call is answered only after a worker has run it, which is a later step.
        answer = asyncio.run_coroutine_threadsafe(work, loop.get())
        eventually(lambda: answer.done() or len(self.messages) > queued)
        self.callers.append(answer)
        is_refused = answer.done() and isinstance(answer.exception(), calling.ToolUnavailable)
        assert is_refused == self.is_forbidden(arguments)
        if answer.done() and not is_refused:
            answer.result()

        for call in self.agent.calls.exclude(pk__in=self.expected):
            open_twins = self.agent.calls.filter(asked=True, status__in=UNSENT).exclude(pk=call.pk)
            assert is_refused or all(self.expected[twin.pk].proposed != arguments for twin in open_twins)
            is_cleared = self.is_always_allowed and not is_refused
            assert call.asked == (not is_refused and not is_cleared)
            self.expected[call.pk] = Expected(arguments, arguments, self.token.pk, 0, set(), is_cleared, is_refused)

    @rule(number=picks, who=people, edit=st.none() | amounts, is_stale=st.sampled_from([False, False, False, True]))
    def approve(self, number, who, edit, is_stale, always=None):
        call_id, expected = self.pick(number)
        arguments = expected.shown if edit is None else {"amount": edit, "to": "rent"}
        is_edit = arguments != expected.shown
        must_refuse = (
            expected.is_dead
            or expected.is_cleared
            or is_stale
            or (self.is_forbidden(arguments) if is_edit else who in expected.approvals)
        )
        try:
            decisions.approve(
                person=self.people[who],
                call_id=call_id,
                revision=expected.revision - is_stale,
                arguments=None if edit is None else arguments,
                always=always,
            )
        except (Refused, PermissionDenied):
            assert must_refuse
            return
        assert not must_refuse
        if is_edit:
            expected.shown, expected.revision, expected.approvals = arguments, expected.revision + 1, set()
        expected.approvals.add(who)
        expected.is_cleared = len(expected.approvals) >= self.needed
        self.is_always_allowed |= always is not None

    @rule(number=picks, edit=st.none() | amounts)
    def everyone_approves(self, number, edit=None):
        self.approve(number, 0, None, False)
        self.approve(number, 1, edit, False)
        self.approve(number, 0, None, False)

    @rule(number=picks, edit=amounts, copies=st.integers(1, 3))
    def edit_approve_and_send(self, number, edit, copies):
        call_id = self.pick(number)[0]
        self.approve(number, 0, edit, False)
        self.approve(number, 1, None, False)
        self.deliver(call_id, copies)

    @precondition(lambda self: self.needed == 1 and not self.is_always_allowed)
    @rule(number=picks)
    def always_allow(self, number):
        self.approve(number, 0, None, False, always=Span.HOUR)

    @precondition(lambda self: self.is_always_allowed)
    @rule(by_expiry=st.booleans())
    def end_always_allow(self, by_expiry):
        always = rules.always_allowed(self.action.rules.all()).get()
        if by_expiry:
            always.expires_at = timezone.now()
            always.save()
        else:
            rules.remove(actor=self.admin, rule=always)
        self.is_always_allowed = False

    @rule(number=picks, who=people)
    def deny(self, number, who):
        call_id, expected = self.pick(number)
        if expected.is_dead or expected.is_cleared:
            with pytest.raises((Refused, PermissionDenied)):
                decisions.deny(person=self.people[who], call_id=call_id)
        else:
            decisions.deny(person=self.people[who], call_id=call_id)
            expected.is_dead = True

    @rule(number=picks, is_swept=st.booleans())
    def expire(self, number, is_swept):
        call_id, expected = self.pick(number)
        Call.objects.filter(pk=call_id).update(expires_at=timezone.now() - timedelta(seconds=1))
        expected.is_dead = True
        if is_swept:
            sweep.settle_overdue(self.agent.calls.all())

    @rule(number=picks, how=revocations)
    def revoke_between_approval_and_sending(self, number, how):
        call_id = self.pick(number)[0]
        self.everyone_approves(number, FORBIDDEN if how == "limit" else None)
        self.revoke(how)
        self.deliver(call_id, 1)
        if self.is_off:
            self.revoke("switch")

    @rule(how=revocations)
    def revoke(self, how):
        if how == "switch":
            self.is_off = not self.is_off
            permission = Permission.OFF if self.is_off else Permission.ASK
            actions.set_permission(actor=self.admin, actions=[self.action], permission=permission)
        elif how == "limit":
            over = [{"argument": "amount", "operator": Operator.GREATER_THAN, "value": FORBIDDEN - 1}]
            rules.save(actor=self.admin, action=self.action, agent=None, permission=Permission.OFF, conditions=over)
            self.has_limit = True
        else:
            if how == "token":
                issuing.revoke(actor=self.admin, token=self.token)
                assert callers.by_token_id(policy_cache.current(), self.token.pk) is None
                self.token, _ = issuing.issue(actor=self.admin, agent=self.agent, person=self.admin)
            else:
                for stopped in (True, False):
                    profiles.set_stopped(actor=self.admin, agent=self.agent, stopped=stopped)
            for expected in self.expected.values():
                expected.is_dead = True

    @rule(number=picks, copies=st.integers(1, 3))
    def worker_gets_a_message(self, number, copies):
        """About any call at all, whether or not a message about it was ever sent."""
        self.deliver(self.pick(number)[0], copies)

    @precondition(lambda self: self.messages)
    @rule(copies=st.integers(1, 3))
    def worker_gets_every_message_again(self, copies):
        for call_id in list(self.messages):
            self.deliver(call_id, copies)

    def deliver(self, call_id, copies):
        async def all_at_once():
            await asyncio.gather(*(delivery.deliver(call_id, self.connection.pk) for _ in range(copies)))

        expected, call = self.expected[call_id], Call.objects.get(pk=call_id)
        is_due = expected.is_cleared and expected.is_live
        must_run = is_due and not self.is_forbidden(expected.shown) and (call.asked or self.is_always_allowed)
        loop.run(all_at_once())

        arrived = [arguments for _, arguments in self.upstream.calls[self.accounted_for :]]
        assert arrived == ([expected.shown] if must_run else [])
        self.accounted_for += len(arrived)
        expected.times_sent += len(arrived)
        if is_due:
            expected.is_dead = not must_run

    @invariant()
    def the_records_match_what_arrived(self):
        assert len(self.upstream.calls) == self.accounted_for
        succeeded = set(self.agent.calls.filter(status="succeeded").values_list("pk", flat=True))
        assert succeeded == {call_id for call_id, expected in self.expected.items() if expected.times_sent}


@pytest.fixture
def new_gateway(transactional_db, bank, monkeypatch, settings):
    # Only the machine's own steps make a call expire, however slowly they are taken.
    settings.START_WITHIN_SECONDS = 3600
    messages = []

    def hold_back(queue, task, args):
        if queue == Queue.CALLS:
            messages.extend(call_id for call_id, _ in args[0])

    monkeypatch.setattr(Queue, "_send", hold_back)
    yield lambda: Gateway(bank, messages)
    loop.run(pool.close_all())
    loop.run(outbound.close())


@pytest.mark.parametrize("examples", [5, pytest.param(30, marks=[pytest.mark.slow, pytest.mark.timeout(600)])])
def test_promises_1_to_3_hold_in_any_order(new_gateway, examples):
    options = settings(
        max_examples=examples,
        stateful_step_count=30,
        # Shrinking replays for minutes, even past the test's time limit, so that a failure would look like a stall.
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(new_gateway, settings=options)


def test_each_revocation_stops_an_approved_call_whatever_the_seed(new_gateway, bank):
    gateway = new_gateway()
    gateway.start(needed=2, amount=1)
    for how in REVOCATIONS:
        gateway.revoke_between_approval_and_sending(0, how)
    gateway.edit_approve_and_send(0, edit=2, copies=3)
    gateway.worker_gets_every_message_again(copies=2)
    gateway.teardown()
    assert bank.calls == [("send_payment", {"amount": 2, "to": "rent"})]


def test_an_allowed_call_is_sent_once_and_only_while_it_is_allowed_whatever_the_seed(new_gateway, bank):
    gateway = new_gateway()
    gateway.start(needed=1, amount=1)
    gateway.always_allow(0)
    gateway.call(2)
    gateway.worker_gets_every_message_again(copies=3)
    gateway.call(3)
    gateway.end_always_allow(by_expiry=True)
    gateway.worker_gets_every_message_again(copies=2)
    gateway.teardown()
    assert [arguments["amount"] for _, arguments in bank.calls] == [1, 2]
