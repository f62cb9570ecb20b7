import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import core.fields
import core.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0001_initial"),
        ("connectors", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Call",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.new_id, editable=False, max_length=30, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("run_id", models.CharField(blank=True, max_length=30)),
                ("action_name", models.CharField(max_length=512)),
                (
                    "action_class",
                    models.CharField(
                        blank=True,
                        choices=[("read", "Read"), ("write", "Write"), ("destructive", "Destructive")],
                        max_length=12,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("unknown", "Unknown"),
                            ("denied", "Denied"),
                            ("expired", "Expired"),
                            ("cancelled", "Cancelled"),
                        ],
                        max_length=10,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                ("asked", models.BooleanField(default=False)),
                ("rule", models.TextField(blank=True)),
                ("target_digest", models.CharField(blank=True, max_length=64)),
                ("wants_progress", models.BooleanField(default=False)),
                ("fingerprint", models.CharField(blank=True, max_length=64)),
                ("join_key", models.CharField(blank=True, max_length=64, null=True)),
                ("expires_at", models.DateTimeField(null=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("lease_until", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("awaited_until", models.DateTimeField(null=True)),
                ("collected_at", models.DateTimeField(null=True)),
                (
                    "agent",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calls",
                        to="agents.agent",
                    ),
                ),
                (
                    "connection",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calls",
                        to="connectors.connection",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="calls",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "first_approver",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "token",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="agents.agenttoken",
                    ),
                ),
                # Last, because SQLite reads through a long value to reach any column after it.
                ("arguments", core.fields.EncryptedField(null=True)),
                ("proposed_arguments", core.fields.EncryptedField(null=True)),
                ("pins", core.fields.EncryptedField(null=True)),
                ("result", core.fields.EncryptedField(null=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.new_id, editable=False, max_length=30, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("approved", models.BooleanField()),
                ("edited", models.BooleanField(default=False)),
                ("is_reset", models.BooleanField(default=False)),
                ("reason", core.fields.EncryptedField(null=True)),
                (
                    "call",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="decisions", to="approvals.call"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.new_id, editable=False, max_length=30, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("took_effect", models.BooleanField(null=True)),
                (
                    "call",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="finding", to="approvals.call"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Panel",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=core.ids.new_id, editable=False, max_length=30, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("approvals_needed", models.PositiveSmallIntegerField(default=1)),
                (
                    "own_requests",
                    models.CharField(
                        choices=[
                            ("if_approver", "Only if they are one of the approvers"),
                            ("allowed", "Yes, whatever their role"),
                            ("barred", "Never"),
                        ],
                        default="if_approver",
                        max_length=12,
                    ),
                ),
                ("approvers", models.ManyToManyField(blank=True, related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "connection",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="panel", to="connectors.connection"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(fields=["status", "id"], name="calls_by_status"),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(
                fields=["agent", "id", "status", "asked", "connection", "person"], name="calls_by_agent"
            ),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(fields=["person", "id"], name="calls_by_person"),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(fields=["connection", "id", "status", "asked"], name="calls_by_connection"),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(
                condition=models.Q(("asked", True)), fields=["status", "id", "asked"], name="requests_by_status"
            ),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(condition=models.Q(("asked", True)), fields=["id"], name="calls_that_asked"),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(
                condition=models.Q(("status", "pending")), fields=["agent", "status"], name="pending_calls_by_agent"
            ),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(
                condition=models.Q(("status", "pending")),
                fields=[
                    "status",
                    "id",
                    "expires_at",
                    "first_approver",
                    "agent",
                    "person",
                    "connection",
                    "action_name",
                    "action_class",
                ],
                name="pending_calls",
            ),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(
                condition=models.Q(("asked", True)), fields=["fingerprint"], name="requests_by_fingerprint"
            ),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(
                condition=models.Q(("asked", True), ("collected_at", None)),
                fields=["agent", "person", "id"],
                name="uncollected_requests",
            ),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(condition=models.Q(("run_id__gt", "")), fields=["run_id"], name="calls_by_run"),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(
                condition=models.Q(("arguments__isnull", False)), fields=["finished_at"], name="calls_to_erase"
            ),
        ),
        migrations.AddConstraint(
            model_name="call",
            constraint=models.UniqueConstraint(
                condition=models.Q(("join_key__isnull", False)), fields=("join_key",), name="one_call_to_join"
            ),
        ),
    ]
