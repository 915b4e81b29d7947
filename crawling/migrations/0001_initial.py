import django.contrib.postgres.fields
import django.db.models.deletion
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('sources', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Process',
            fields=[
                ('name', models.CharField(max_length=200, primary_key=True, serialize=False)),
                ('role', models.CharField(choices=[('worker', 'Worker'), ('beat', 'Beat')], max_length=10)),
                ('seen_at', models.DateTimeField()),
                ('slots', models.PositiveIntegerField(default=0)),
                ('busy', models.PositiveIntegerField(default=0)),
                ('providers', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None)),
                ('has_browser', models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name='RobotsFile',
            fields=[
                ('origin', models.TextField(primary_key=True, serialize=False)),
                ('text', models.TextField(blank=True)),
                ('fetched_at', models.DateTimeField(null=True)),
                ('moved_to', models.TextField(blank=True)),
                ('redirects', models.PositiveSmallIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Lease',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('worker', models.CharField(blank=True, max_length=200)),
                ('expires_at', models.DateTimeField()),
                ('provider', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='sources.provider')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='sources.crawlrun')),
            ],
        ),
        migrations.CreateModel(
            name='Scrape',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('url', models.TextField()),
                ('type', models.CharField(max_length=10)),
                ('tier', models.CharField(blank=True, max_length=4)),
                ('preview', models.BooleanField(default=False)),
                ('expires_at', models.DateTimeField(db_index=True)),
                ('taken', models.BooleanField(default=False)),
                ('requested', models.BooleanField(default=False)),
                ('answer', models.BinaryField(null=True)),
                ('provider', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='sources.provider')),
            ],
        ),
        migrations.CreateModel(
            name='Page',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField()),
                ('url', models.TextField()),
                ('type', models.CharField(max_length=10)),
                ('via', models.CharField(choices=[('start', 'Start'), ('next', 'Next'), ('category', 'Category'), ('sitemap', 'Sitemap'), ('details', 'Details'), ('link', 'Link'), ('probe', 'Probe')], max_length=10)),
                ('depth', models.PositiveSmallIntegerField(db_default=0)),
                ('narrowings', models.PositiveSmallIntegerField(db_default=0)),
                ('chain', models.BigIntegerField(db_default=0)),
                ('version', models.TextField(db_default='')),
                ('last_fetched', models.FloatField(db_default=0)),
                ('state', models.CharField(choices=[('pending', 'Pending'), ('done', 'Done'), ('failed', 'Failed')], db_default='pending', max_length=10)),
                ('lease', models.UUIDField(null=True)),
                ('not_before', models.DateTimeField(null=True)),
                ('attempts', models.PositiveSmallIntegerField(db_default=0)),
                ('deaths', models.PositiveSmallIntegerField(db_default=0)),
                ('kills', models.PositiveSmallIntegerField(db_default=0)),
                ('resume_url', models.TextField(db_default='')),
                ('shown', models.BigIntegerField(null=True)),
                ('reason', models.CharField(db_default='', max_length=30)),
                ('detail', models.TextField(db_default='')),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='pages', to='sources.crawlrun')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('state', 'pending')), fields=['run', 'last_fetched', 'id'], name='page_pending'), models.Index(condition=models.Q(('lease__isnull', False)), fields=['lease'], name='page_leased'), models.Index(condition=models.Q(('shown__isnull', False)), fields=['run', 'shown'], name='page_shown')],
                'constraints': [models.UniqueConstraint(fields=('run', 'key'), name='page_once_a_run')],
            },
        ),
        migrations.CreateModel(
            name='PageMemory',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField()),
                ('url', models.TextField()),
                ('type', models.CharField(max_length=10)),
                ('reader', models.BigIntegerField(db_default=0)),
                ('etag', models.TextField(db_default='')),
                ('last_modified', models.TextField(db_default='')),
                ('version', models.TextField(db_default='')),
                ('body_digest', models.BigIntegerField(null=True)),
                ('fingerprint', models.BigIntegerField(null=True)),
                ('shown', models.BigIntegerField(null=True)),
                ('product_ids', django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), db_default=[], size=None)),
                ('links', models.JSONField(db_default=[])),
                ('next_url', models.TextField(null=True)),
                ('next_key', models.BigIntegerField(null=True)),
                ('fetched_at', models.DateTimeField()),
                ('source', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='sources.parsingsource')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('source', 'key'), name='memory_once_a_source')],
            },
        ),
        migrations.CreateModel(
            name='Snapshot',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('reason', models.CharField(blank=True, max_length=30)),
                ('url', models.TextField()),
                ('type', models.CharField(max_length=10)),
                ('status', models.PositiveSmallIntegerField()),
                ('headers', models.JSONField(default=dict)),
                ('packed_body', models.BinaryField()),
                ('truncated', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True, db_index=True)),
                ('run', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='snapshots', to='sources.crawlrun')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('run', 'reason'), name='one_snapshot_a_reason')],
            },
        ),
    ]
