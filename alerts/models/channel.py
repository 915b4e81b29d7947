import secrets
from itertools import count
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.core.validators import MinLengthValidator, RegexValidator
from django.db import models, transaction

from alerts.models.destination import Destination
from alerts.transports import address_meant, transport_for
from alerts.transports.base import Transport
from scraping.urls import MAX_URL_LENGTH
from sources.models.fields import secret


def signing_secret(help_text: str) -> "models.CharField[Any, str]":
    checks = [MinLengthValidator(8)]
    return secret(
        models.CharField("signing secret", max_length=200, blank=True, validators=checks, help_text=help_text)
    )


def new_secret() -> str:
    return secrets.token_urlsafe(32)


class Channel(models.Model):
    """A saved address, which rules, watches and reports send to. Check a new one with `address_meant`."""

    name = models.CharField(
        max_length=100,
        unique=True,
        validators=[RegexValidator(r"^(?!.*://)", "A name is shown to everyone. Give no address.")],
    )
    address = secret(
        models.CharField(
            max_length=MAX_URL_LENGTH,
            help_text="https://… for a webhook, tgram://BOT_TOKEN/CHAT_ID for Telegram, or an Apprise URL.",
        )
    )
    secret = signing_secret("Signs webhooks. Empty: keep the present one, or generate one and show it once.")
    destination = models.ForeignKey(Destination, models.PROTECT, editable=False, related_name="channels")
    created_at = models.DateTimeField(auto_now_add=True)

    # Set by the save that made it, so that it can be shown that once.
    generated_secret: str | None = None

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        transport = self.transport
        self.destination = Destination.of(transport)
        if stored := Channel.objects.filter(pk=self.pk).first():
            self.secret = self.secret or stored.secret
            if self.secret != stored.secret:
                # Rules that hold a copy of the replaced secret must stop signing with it.
                self.rules.filter(secret=stored.secret).update(secret="")
            if self.address != stored.address:
                self.deliveries.restart_on(self)
        if transport.automated and not self.secret:
            self.secret = self.generated_secret = new_secret()
        super().save(*args, **kwargs)

    @property
    def transport(self) -> Transport:
        return transport_for(self.address, self.secret)

    @classmethod
    def chosen(cls, typed: str, present: Self | None = None) -> Self | str:
        """The channel that a name or an id means, or else a checked address to give to `at`."""
        if "://" in typed:
            address = address_meant(typed, present.address if present else "")
            return present if present and address == present.address else address
        channel = cls.objects.filter(name=typed).first()
        if not channel and typed.isdecimal() and len(typed) < 18:
            channel = cls.objects.filter(pk=int(typed)).first()
        if not channel:
            raise ValidationError("No channel has this name. Give a saved one's, or an address: https://….")
        return channel

    @classmethod
    def at(cls, address: str, secret: str = "") -> Self:
        """The channel with this address, saved now under a free name if there is none."""
        channel = cls.objects.filter(address=address).first()
        label = transport_for(address).label[:90]
        names = (label if number == 1 else f"{label} ({number})" for number in count(1))
        while not channel or channel.address != address:
            name = next(names)
            channel = cls.objects.get_or_create(name=name, defaults={"address": address, "secret": secret})[0]
        return channel

    def follow_move(self, address: str) -> None:
        """The service has given the same chat a new address, so digests go on from the part they reached."""
        destination = Destination.of(transport_for(address))
        Channel.objects.filter(pk=self.pk, address=self.address).update(
            address=address, destination=destination
        )
