from typing import Self

from django.db import models


class Cursor(models.Model):
    """The last Change that rules have seen. There is one row, whose lock lets one worker fill the outbox."""

    change_id = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = ()

    @classmethod
    def position(cls) -> int:
        return cls.objects.get_or_create(pk=1)[0].change_id

    @classmethod
    def take(cls) -> Self | None:
        """Locked until the transaction ends, or None while another worker has it."""
        cls.position()
        return cls.objects.select_for_update(skip_locked=True).first()
