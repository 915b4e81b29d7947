import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
import re
import sources.validators
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Provider',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(help_text="Names the shop's queue and picks its store adapter.", max_length=260, unique=True, validators=[django.core.validators.RegexValidator('\\A[\\w\\[][\\w.:\\[\\]-]*\\Z', 'Use letters, digits, dots, colons, hyphens and underscores.', flags=re.RegexFlag['ASCII'])])),
                ('hosts', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=500), blank=True, default=list, help_text='Host names, each with its port if it has one.', size=None)),
                ('paused', models.BooleanField(default=False)),
                ('rate', models.FloatField(default=1, help_text='Requests a second, across all workers.', validators=[sources.validators.finite, django.core.validators.MinValueValidator(0.0001), django.core.validators.MaxValueValidator(100000)])),
                ('concurrency', models.PositiveSmallIntegerField(default=2, help_text='Requests in flight, across all workers.', validators=[sources.validators.finite, django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)])),
                ('delay_min', models.FloatField(default=0, help_text='Least random extra pause after a request, in seconds.', validators=[sources.validators.finite, django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(3600)])),
                ('delay_max', models.FloatField(default=0, help_text='Most random extra pause after a request, in seconds.', validators=[sources.validators.finite, django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(3600)])),
                ('obey_robots', models.BooleanField(default=True, verbose_name='obey robots.txt')),
                ('cooldown_seconds', models.PositiveIntegerField(default=600, help_text='Pause after a block; doubles while it lasts.', validators=[sources.validators.finite, django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(604800)])),
                ('cooldown_max_seconds', models.PositiveIntegerField(default=86400, validators=[sources.validators.finite, django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(2592000)])),
                ('daily_quota', models.PositiveIntegerField(default=100, help_text='Discovered sources to activate a day; the rest wait in the backlog.')),
                ('tier', models.CharField(choices=[('auto', 'Auto'), ('1', '1: HTTP'), ('2', '2: HTTP through a proxy'), ('3', '3: browser'), ('4', '4: browser through a proxy')], default='auto', max_length=4)),
                ('timeout', models.FloatField(default=30, help_text='Seconds for one fetch.', validators=[sources.validators.finite, django.core.validators.MinValueValidator(0.1), django.core.validators.MaxValueValidator(3600)])),
                ('session', models.CharField(choices=[('run', 'One session per run'), ('page', 'A fresh session per page')], default='run', max_length=4)),
                ('user_agents', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=500, validators=[django.core.validators.RegexValidator('\\A[\\x20-\\x7e]+\\Z', 'Use one line of plain ASCII text.')]), blank=True, default=list, help_text="Used in rotation. Empty: Gifty's own.", size=None)),
                ('ready_selector', models.CharField(blank=True, help_text='The browser waits for this.', max_length=500, validators=[sources.validators.selector])),
                ('block_selectors', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=500, validators=[sources.validators.selector]), blank=True, default=list, help_text='Selectors that only a block page matches.', size=None)),
                ('block_url_fragments', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=500), blank=True, default=list, help_text='Parts of an address that only a block page has.', size=None)),
                ('max_scrolls', models.PositiveSmallIntegerField(default=20, help_text='Scrolls and "load more" clicks on an endless list.', validators=[sources.validators.finite, django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(500)])),
                ('default_currency', models.CharField(blank=True, help_text='For prices that name none.', max_length=3, validators=[django.core.validators.RegexValidator('\\A[A-Z]{3}\\Z', 'Use a three-letter code in capitals, such as EUR.')])),
                ('ignored_parameters', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=500), blank=True, default=list, help_text='Query parameters that do not change a page.', size=None)),
                ('recipe', models.JSONField(blank=True, default=dict, help_text='Selectors; empty means automatic.', validators=[sources.validators.recipe])),
                ('needs_browser', models.BooleanField(default=False, editable=False)),
                ('http_tried_at', models.DateTimeField(blank=True, editable=False, null=True)),
                ('cooldown_until', models.DateTimeField(blank=True, editable=False, null=True)),
                ('cooldown_reason', models.CharField(blank=True, editable=False, max_length=30)),
                ('block_streak', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('refusal_streak', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('not_before', models.DateTimeField(blank=True, editable=False, null=True)),
                ('error_streak', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('slowdown', models.FloatField(default=1, editable=False)),
                ('last_error', models.TextField(blank=True, editable=False)),
                ('last_error_at', models.DateTimeField(blank=True, editable=False, null=True)),
                ('run_count', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'ordering': ['key'],
                'indexes': [django.contrib.postgres.indexes.GinIndex(fields=['hosts'], name='provider_hosts')],
                'constraints': [models.CheckConstraint(condition=models.Q(('concurrency__gt', 0), ('rate__gt', 0)), name='provider_limits_positive')],
            },
        ),
        migrations.CreateModel(
            name='ParsingSource',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=2000, verbose_name='address')),
                ('url_key', models.BigIntegerField(editable=False)),
                ('job_id', models.CharField(blank=True, help_text='Your own name for this source.', max_length=200)),
                ('query', models.CharField(blank=True, help_text='Words to search the store for.', max_length=200)),
                ('type', models.CharField(choices=[('auto', 'Auto'), ('hub', 'Hub'), ('list', 'List'), ('product', 'Product'), ('sitemap', 'Sitemap'), ('feed', 'Feed')], default='auto', max_length=10)),
                ('strategy', models.CharField(blank=True, choices=[('deep', 'Deep'), ('discovery', 'Discovery')], help_text='On a hub, discovery adds each category as a source; deep crawls them all in one run.', max_length=10)),
                ('status', models.CharField(choices=[('active', 'Active'), ('paused', 'Paused'), ('backlog', 'Backlog'), ('broken', 'Broken')], default='active', max_length=10)),
                ('external', models.BooleanField(default=False, help_text='Fed by an outside scraper and never crawled.')),
                ('priority', models.PositiveSmallIntegerField(default=50, help_text='100 goes first.', validators=[sources.validators.finite, django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)])),
                ('refresh_interval', models.FloatField(blank=True, help_text='Hours between runs. Empty: daily, or weekly for discovery.', validators=[sources.validators.finite, django.core.validators.MinValueValidator(0.0001), django.core.validators.MaxValueValidator(87600)])),
                ('pinned', models.BooleanField(default=False, help_text='Keep the interval from adapting.')),
                ('min_interval', models.FloatField(blank=True, help_text='Hours. Empty: the refresh interval.', null=True, validators=[sources.validators.finite, django.core.validators.MinValueValidator(0.0001), django.core.validators.MaxValueValidator(87600)])),
                ('max_interval', models.FloatField(blank=True, help_text='Hours. Empty: four refresh intervals.', null=True, validators=[sources.validators.finite, django.core.validators.MinValueValidator(0.0001), django.core.validators.MaxValueValidator(87600)])),
                ('cron', models.CharField(blank=True, help_text='Replaces the interval: 30 6 * * 1-5.', max_length=100, validators=[sources.validators.cron])),
                ('time_zone', models.CharField(default='UTC', max_length=64, validators=[sources.validators.time_zone])),
                ('next_sync_at', models.DateTimeField(default=django.utils.timezone.now, verbose_name='next run')),
                ('fetch_details', models.BooleanField(default=False, help_text="Open each new or changed item's own page.")),
                ('follow_links', models.BooleanField(default=False, help_text='Follow every link within the site.')),
                ('include_patterns', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=500, validators=[sources.validators.pattern]), blank=True, default=list, help_text='Follow only addresses that match one of these expressions.', size=None)),
                ('exclude_patterns', django.contrib.postgres.fields.ArrayField(base_field=models.CharField(max_length=500, validators=[sources.validators.pattern]), blank=True, default=list, help_text='Follow no address that matches one of these.', size=None)),
                ('max_depth', models.PositiveSmallIntegerField(default=5, help_text='Links to follow from the first page.', validators=[sources.validators.finite, django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)])),
                ('page_budget', models.PositiveIntegerField(default=100000, help_text='Most pages a run may fetch.', validators=[sources.validators.finite, django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100000000)])),
                ('max_page_age', models.FloatField(default=72, help_text='Hours a product page may go unread because it looks unchanged.', validators=[sources.validators.finite, django.core.validators.MinValueValidator(0.0001), django.core.validators.MaxValueValidator(87600)])),
                ('recipe', models.JSONField(blank=True, default=dict, help_text="Overrides the provider's selectors.", validators=[sources.validators.recipe])),
                ('whole_shop', models.BooleanField(default=False, editable=False)),
                ('stretch', models.FloatField(default=1, editable=False)),
                ('product_count', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('run_count', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('complete_count', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('failure_streak', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('suspicious_streak', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('trend', models.JSONField(default=list, editable=False)),
                ('last_state', models.CharField(blank=True, editable=False, max_length=10)),
                ('last_reason', models.CharField(blank=True, editable=False, max_length=30)),
                ('last_error', models.TextField(blank=True, editable=False)),
                ('last_run_at', models.DateTimeField(blank=True, editable=False, null=True)),
                ('last_ingest_at', models.DateTimeField(blank=True, editable=False, null=True)),
                ('first_complete_at', models.DateTimeField(blank=True, editable=False, null=True)),
                ('activated_at', models.DateTimeField(blank=True, editable=False, null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('parent', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='children', to='sources.parsingsource')),
                ('provider', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='sources', to='sources.provider')),
            ],
            options={
                'verbose_name': 'source',
            },
        ),
        migrations.CreateModel(
            name='MinuteCount',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('minute', models.DateTimeField(db_index=True)),
                ('name', models.CharField(max_length=30)),
                ('count', models.BigIntegerField()),
                ('provider', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='sources.provider')),
            ],
        ),
        migrations.CreateModel(
            name='Incident',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('provider_blocked', 'Provider Blocked'), ('source_broken', 'Source Broken'), ('suspicious_result', 'Suspicious Result')], max_length=20)),
                ('detail', models.TextField(blank=True)),
                ('opened_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('resolved_at', models.DateTimeField(null=True)),
                ('opening_announced', models.BooleanField(default=False)),
                ('recovery_announced', models.BooleanField(default=False)),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='incidents', to='sources.parsingsource')),
                ('provider', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='incidents', to='sources.provider')),
            ],
        ),
        migrations.CreateModel(
            name='CrawlRun',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('complete', 'Complete'), ('incomplete', 'Incomplete'), ('cancelled', 'Cancelled')], default='queued', max_length=10)),
                ('reason', models.CharField(blank=True, max_length=30)),
                ('detail', models.TextField(blank=True)),
                ('external', models.BooleanField(default=False)),
                ('sweep', models.UUIDField(editable=False, null=True)),
                ('queued_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('started_at', models.DateTimeField(blank=True, editable=False, null=True)),
                ('finished_at', models.DateTimeField(blank=True, editable=False, null=True)),
                ('waiting_since', models.DateTimeField(default=django.utils.timezone.now)),
                ('turn_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('pages_fetched', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('pages_unchanged', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('pages_postponed', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('pages_failed', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('capacity_waits', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('last_shortage', models.CharField(blank=True, max_length=30)),
                ('sources_found', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('products_seen', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('created', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('updated', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('unchanged', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('rejected', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('missing', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('rejections', models.JSONField(blank=True, default=list)),
                ('careful', models.BooleanField(default=False)),
                ('errors', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('cookies', models.JSONField(blank=True, default=dict)),
                ('source', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='sources.parsingsource')),
                ('provider', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='sources.provider')),
            ],
            options={
                'verbose_name': 'run',
            },
        ),
        migrations.CreateModel(
            name='Proxy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(max_length=500, validators=[sources.validators.proxy_url])),
                ('success_rate', models.FloatField(default=1, editable=False)),
                ('latency', models.FloatField(default=1, editable=False)),
                ('failure_streak', models.PositiveIntegerField(db_default=0, default=0, editable=False)),
                ('quarantined_until', models.DateTimeField(blank=True, editable=False, null=True)),
                ('provider', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='proxies', to='sources.provider')),
            ],
            options={
                'verbose_name_plural': 'proxies',
            },
        ),
        migrations.CreateModel(
            name='TotalCount',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=30)),
                ('count', models.BigIntegerField()),
                ('provider', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='sources.provider')),
            ],
        ),
        migrations.AddIndex(
            model_name='parsingsource',
            index=models.Index(condition=models.Q(('external', False), ('status__in', ['active', 'broken'])), fields=['next_sync_at'], name='source_due'),
        ),
        migrations.AddIndex(
            model_name='parsingsource',
            index=models.Index(condition=models.Q(('status', 'backlog')), fields=['provider', 'id'], name='source_backlog'),
        ),
        migrations.AddIndex(
            model_name='parsingsource',
            index=models.Index(condition=models.Q(('last_reason', ''), _negated=True), fields=['provider', 'last_reason'], name='source_failing'),
        ),
        migrations.AddConstraint(
            model_name='parsingsource',
            constraint=models.UniqueConstraint(fields=('provider', 'url_key'), name='source_once_a_provider'),
        ),
        migrations.AddConstraint(
            model_name='parsingsource',
            constraint=models.CheckConstraint(condition=models.Q(('priority__range', (1, 100))), name='source_priority_in_range'),
        ),
        migrations.AddConstraint(
            model_name='parsingsource',
            constraint=models.CheckConstraint(condition=models.Q(('refresh_interval__gt', 0)), name='source_interval_positive'),
        ),
        migrations.AddConstraint(
            model_name='minutecount',
            constraint=models.UniqueConstraint(fields=('provider', 'minute', 'name'), name='one_minute_count'),
        ),
        migrations.AddIndex(
            model_name='incident',
            index=models.Index(condition=models.Q(('recovery_announced', False)), fields=['id'], name='incident_to_announce'),
        ),
        migrations.AddConstraint(
            model_name='incident',
            constraint=models.UniqueConstraint(condition=models.Q(('resolved_at', None)), fields=('kind', 'provider', 'source'), name='one_open_incident', nulls_distinct=False),
        ),
        migrations.AddIndex(
            model_name='crawlrun',
            index=models.Index(fields=['source', '-id'], name='run_of_source'),
        ),
        migrations.AddIndex(
            model_name='crawlrun',
            index=models.Index(fields=['provider', '-finished_at'], name='run_of_provider'),
        ),
        migrations.AddIndex(
            model_name='crawlrun',
            index=models.Index(fields=['finished_at'], name='run_finished'),
        ),
        migrations.AddIndex(
            model_name='crawlrun',
            index=models.Index(condition=models.Q(('external', False), ('state__in', ['queued', 'running'])), fields=['provider', 'turn_at', 'id'], name='run_waiting'),
        ),
        migrations.AddIndex(
            model_name='crawlrun',
            index=models.Index(condition=models.Q(('external', False), ('state__in', ['queued', 'running'])), fields=['turn_at', 'id'], name='run_turn'),
        ),
        migrations.AddConstraint(
            model_name='crawlrun',
            constraint=models.UniqueConstraint(condition=models.Q(('state__in', ['queued', 'running'])), fields=('source',), name='one_unfinished_run'),
        ),
        migrations.AddConstraint(
            model_name='proxy',
            constraint=models.UniqueConstraint(fields=('provider', 'url'), name='proxy_once_a_provider'),
        ),
        migrations.AddConstraint(
            model_name='totalcount',
            constraint=models.UniqueConstraint(fields=('provider', 'name'), name='one_total_count'),
        ),
    ]
