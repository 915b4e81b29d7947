import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
import ingestion.models.fields
from decimal import Decimal
from django.contrib.postgres.operations import TrigramExtension
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('sources', '0001_initial'),
    ]

    operations = [
        TrigramExtension(),
        migrations.CreateModel(
            name='ExchangeRate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('currency', models.CharField(help_text='One unit of this…', max_length=3, validators=[django.core.validators.RegexValidator('\\A[A-Z]{3}\\Z', 'Use a three-letter code in capitals, such as EUR.')])),
                ('rate', models.DecimalField(decimal_places=12, help_text='…costs this many…', max_digits=24, validators=[django.core.validators.MinValueValidator(Decimal('1E-12'))])),
                ('quote', models.CharField(help_text='…of this.', max_length=3, validators=[django.core.validators.RegexValidator('\\A[A-Z]{3}\\Z', 'Use a three-letter code in capitals, such as EUR.')])),
                ('date', models.DateField(default=django.utils.timezone.localdate)),
                ('origin', models.CharField(choices=[('manual', 'Entered by hand'), ('ecb', 'European Central Bank'), ('cbr', 'Bank of Russia')], default='manual', editable=False, max_length=6)),
                ('updated_at', models.DateTimeField(auto_now=True)),
            ],
            options={
                'ordering': ['currency', 'quote', 'origin'],
                'constraints': [models.UniqueConstraint(fields=('origin', 'currency', 'quote'), name='one_rate_a_pair'), models.CheckConstraint(condition=models.Q(('rate__gt', 0)), name='rate_positive')],
            },
        ),
        migrations.CreateModel(
            name='Product',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('active', 'Active'), ('on_hold', 'On Hold'), ('gone', 'Gone')], default='active', max_length=10)),
                ('first_seen_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('changed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('url', models.TextField(verbose_name='address')),
                ('title', models.TextField(null=True)),
                ('price', ingestion.models.fields.PriceField(decimal_places=4, max_digits=15, null=True)),
                ('old_price', ingestion.models.fields.PriceField(decimal_places=4, max_digits=15, null=True)),
                ('currency', models.CharField(max_length=3, null=True)),
                ('availability', models.CharField(choices=[('in_stock', 'In Stock'), ('out_of_stock', 'Out Of Stock'), ('preorder', 'Preorder')], max_length=12, null=True)),
                ('external_id', models.TextField(db_collation='C', null=True, verbose_name="shop's id")),
                ('sku', models.TextField(null=True, verbose_name='SKU')),
                ('gtin', models.TextField(null=True, verbose_name='GTIN')),
                ('brand', models.TextField(null=True)),
                ('image_url', models.TextField(null=True)),
                ('category', models.TextField(null=True)),
                ('description', models.TextField(null=True)),
                ('specs', models.JSONField(default=dict)),
                ('rating', models.FloatField(null=True)),
                ('review_count', models.IntegerField(null=True)),
                ('reviews', models.JSONField(default=list)),
                ('variants', models.JSONField(default=list)),
                ('url_key', models.BigIntegerField(editable=False)),
                ('id_key', models.BigIntegerField(editable=False, null=True)),
                ('search_text', models.TextField(default='', editable=False)),
                ('basis', django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), default=list, editable=False, size=None)),
                ('provider', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='products', to='sources.provider')),
            ],
        ),
        migrations.CreateModel(
            name='Listing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('product', 'Product page'), ('feed', 'Feed'), ('list', 'List')], db_collation='C', default='list', max_length=7)),
                ('first_run_id', models.BigIntegerField(default=0)),
                ('misses', models.IntegerField(default=0)),
                ('stale_since', models.DateTimeField(null=True)),
                ('observed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('digest', models.BigIntegerField(default=0)),
                ('priced', models.BooleanField(default=False)),
                ('sold_out', models.BooleanField(default=False)),
                ('lacks', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), null=True, size=None)),
                ('data', models.TextField(default='')),
                ('source', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='listings', to='sources.parsingsource')),
                ('product', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='listings', to='ingestion.product')),
            ],
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('new', 'New'), ('price', 'Price'), ('availability', 'Availability'), ('title', 'Title'), ('updated', 'Updated'), ('on_hold', 'On Hold'), ('gone', 'Gone'), ('returned', 'Returned')], max_length=12)),
                ('old', models.JSONField(null=True)),
                ('new', models.JSONField(null=True)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('run_id', models.BigIntegerField(null=True)),
                ('source_id', models.BigIntegerField(null=True)),
                ('product', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='ingestion.product')),
            ],
        ),
        migrations.CreateModel(
            name='Alias',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url_key', models.BigIntegerField(db_index=True)),
                ('product', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='aliases', to='ingestion.product')),
            ],
        ),
        migrations.CreateModel(
            name='Sighting',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('run_id', models.BigIntegerField()),
                ('bucket', models.BigIntegerField()),
                ('kind', models.CharField(choices=[('product', 'Product page'), ('feed', 'Feed'), ('list', 'List')], max_length=7)),
                ('how', models.CharField(choices=[('read', 'Read'), ('skipped', 'Skipped'), ('shielded', 'Shielded'), ('gone', 'Gone')], max_length=8)),
                ('at', models.DateTimeField()),
                ('product_ids', django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
                ('source', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='sources.parsingsource')),
            ],
        ),
        migrations.AddIndex(
            model_name='product',
            index=models.Index(fields=['provider', 'id'], name='product_of_provider'),
        ),
        migrations.AddIndex(
            model_name='product',
            index=models.Index(fields=['changed_at', 'id'], name='product_changed'),
        ),
        migrations.AddIndex(
            model_name='product',
            index=models.Index(fields=['price', 'id'], name='product_price'),
        ),
        migrations.AddIndex(
            model_name='product',
            index=models.Index(condition=models.Q(('status', 'active'), _negated=True), fields=['status', 'id'], name='product_missing'),
        ),
        migrations.AddIndex(
            model_name='product',
            index=models.Index(condition=models.Q(('gtin__isnull', False)), fields=['gtin'], name='product_gtin'),
        ),
        migrations.AddIndex(
            model_name='product',
            index=models.Index(django.db.models.functions.text.Upper('brand'), models.F('id'), condition=models.Q(('brand__isnull', False)), name='product_brand'),
        ),
        migrations.AddIndex(
            model_name='product',
            index=models.Index(django.db.models.functions.text.Upper('category'), models.F('id'), condition=models.Q(('category__isnull', False)), name='product_category'),
        ),
        migrations.AddIndex(
            model_name='product',
            index=models.Index(condition=models.Q(('availability__in', ['out_of_stock', 'preorder'])), fields=['availability', 'id'], name='product_unavailable'),
        ),
        migrations.AddIndex(
            model_name='product',
            index=django.contrib.postgres.indexes.GinIndex(fields=['search_text'], name='product_search', opclasses=['gin_trgm_ops']),
        ),
        migrations.AddConstraint(
            model_name='product',
            constraint=models.UniqueConstraint(fields=('url_key', 'provider', 'external_id'), name='product_address', nulls_distinct=False),
        ),
        migrations.AddConstraint(
            model_name='product',
            constraint=models.UniqueConstraint(condition=models.Q(('id_key__isnull', False)), fields=('id_key', 'provider'), name='product_shop_id'),
        ),
        migrations.AddIndex(
            model_name='listing',
            index=models.Index(fields=['source', 'product'], name='listing_of_source'),
        ),
        migrations.AddIndex(
            model_name='listing',
            index=models.Index(condition=models.Q(('lacks__isnull', False)), fields=['source'], name='listing_lacking'),
        ),
        migrations.AddConstraint(
            model_name='listing',
            constraint=models.UniqueConstraint(fields=('product', 'source', 'kind'), name='listing_once'),
        ),
        migrations.AddIndex(
            model_name='change',
            index=models.Index(fields=['product', 'id'], name='change_of_product'),
        ),
        migrations.AddIndex(
            model_name='change',
            index=models.Index(fields=['at'], name='change_time'),
        ),
        migrations.AddIndex(
            model_name='change',
            index=models.Index(condition=models.Q(('kind', 'price')), fields=['id'], name='change_of_price'),
        ),
        migrations.AddConstraint(
            model_name='alias',
            constraint=models.UniqueConstraint(fields=('product', 'url_key'), name='alias_once'),
        ),
        migrations.AddIndex(
            model_name='sighting',
            index=models.Index(fields=['source', 'run_id', 'bucket'], name='sighting_of_run'),
        ),
    ]
