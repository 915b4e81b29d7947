from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from crawling.models.lease import Lease
from sources.models import CrawlRun, ParsingSource


class Page(models.Model):
    """One address in a run's frontier."""

    class State(models.TextChoices):
        PENDING = "pending"
        DONE = "done"
        FAILED = "failed"

    class Via(models.TextChoices):
        """How the run came to the page, which decides what its failure means."""

        START = "start"
        NEXT = "next"
        CATEGORY = "category"
        SITEMAP = "sitemap"
        LINK = "link"
        # A guess at the shop's feed or sitemap.
        PROBE = "probe"
        # Another way into a list that is short of its stated total.
        GUESS = "guess"
        # A product's own page: to check how cards are read, to bear out a held price, because no list
        # shows the product, or for its details.
        CHECK = "check"
        WITNESS = "witness"
        MISSING = "missing"
        DETAILS = "details"

    # A guessed address may well not exist, so its failure does not count against the shop.
    GUESSES = (Via.PROBE, Via.GUESS)
    FOR_ONE_PRODUCT = (Via.CHECK, Via.WITNESS, Via.MISSING, Via.DETAILS)

    run = models.ForeignKey(CrawlRun, models.CASCADE, related_name="pages", db_index=False)
    key = models.BigIntegerField()
    url = models.TextField()
    type = models.CharField(max_length=10)
    via = models.CharField(max_length=10, choices=Via)
    # The product that it is opened for. A plain number, since a merge may replace it while the page waits.
    product_id = models.BigIntegerField(null=True)
    depth = models.PositiveSmallIntegerField(db_default=0)
    # Filters and sub-views of one list that were followed on the way here.
    narrowings = models.PositiveSmallIntegerField(db_default=0)
    # The key of the first page of its pagination.
    chain = models.BigIntegerField(db_default=0)
    # What the linking page knew of this one: a sitemap's lastmod.
    version = models.TextField(db_default="")
    # When an earlier run fetched it, in epoch seconds; the lowest goes first.
    last_fetched = models.FloatField(db_default=0)

    state = models.CharField(max_length=10, choices=State, db_default=State.PENDING)
    lease = models.ForeignKey(Lease, models.DO_NOTHING, null=True, db_column="lease", db_index=False)
    not_before = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(db_default=0)
    # Workers that died holding it, and those among them that died while it was the only suspect.
    deaths = models.PositiveSmallIntegerField(db_default=0)
    kills = models.PositiveSmallIntegerField(db_default=0)
    # Where a redirect led when the provider's next turn was too far off to follow it.
    resume_url = models.TextField(db_default="")
    # Where it was found in the end, if that is another page.
    redirected_to = models.TextField(db_default="")
    # A digest of its chain and the products it showed, to notice a list that repeats itself.
    shown = models.BigIntegerField(null=True)
    reason = models.CharField(max_length=30, db_default="")
    detail = models.TextField(db_default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "key"], name="page_once_a_run")]
        indexes = [
            models.Index(
                fields=["run", "last_fetched", "id"], condition=Q(state="pending"), name="page_pending"
            ),
            models.Index(fields=["lease"], condition=Q(lease__isnull=False), name="page_leased"),
            models.Index(fields=["run", "shown"], condition=Q(shown__isnull=False), name="page_shown"),
            models.Index(
                fields=["product_id"],
                condition=Q(state="pending", product_id__isnull=False),
                name="page_of_product",
            ),
        ]

    def __str__(self) -> str:
        return self.url


class PageCache(models.Model):
    """What a source last read at an address, so that an unchanged page costs no parse and no write."""

    class Cards(models.TextChoices):
        """Why a list's cards are not stored as they were read."""

        # Of a new layout, and not stored until product pages have proved it.
        WITHHELD = "withheld"
        # Product pages contradict their titles, or a recipe's values.
        DOUBTED = "doubted"
        # Product pages contradict their prices, which are therefore left out.
        OVERRULED = "overruled"

    source = models.ForeignKey(ParsingSource, models.CASCADE, related_name="+", db_index=False)
    key = models.BigIntegerField()
    url = models.TextField()
    type = models.CharField(max_length=10)
    # A digest of the recipe, options and extractor version that read it. Under another, only
    # `product_ids` and `fetched_at` still hold.
    reader = models.BigIntegerField(db_default=0)
    # A digest of the recipe and extractor version alone.
    extractor = models.BigIntegerField(db_default=0)
    etag = models.TextField(db_default="")
    last_modified = models.TextField(db_default="")
    version = models.TextField(db_default="")
    body_digest = models.BigIntegerField(null=True)
    # A digest of the products read.
    fingerprint = models.BigIntegerField(null=True)
    shown = models.BigIntegerField(null=True)
    product_ids = ArrayField(models.BigIntegerField(), db_default=[])
    links = models.JSONField(db_default=[])
    next_url = models.TextField(null=True)
    next_key = models.BigIntegerField(null=True)
    # How many products the page says its list has.
    stated_total = models.IntegerField(null=True)
    # The run that last read it in full, and the version of the shop's profile that it was stored under.
    run_id = models.BigIntegerField(db_default=0)
    profile_version = models.IntegerField(db_default=0)
    cards = models.CharField(max_length=10, choices=Cards, db_default="")
    # A digest of each overruled card: when one changes, its product's page is read again.
    card_digests = ArrayField(models.BigIntegerField(), db_default=[])
    # The `product_key` of each card or feed item, to count a list's distinct products.
    card_keys = ArrayField(models.BigIntegerField(), db_default=[])
    fetched_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="memory_once_a_source")]
