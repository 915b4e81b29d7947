from django.db import models


class LoginAttempts(models.Model):
    """Recent failed logins from one address, or from one address for one user name.

    Kept in PostgreSQL because the admin must open, and stay guarded, while Redis is down.
    """

    key = models.CharField(max_length=64, primary_key=True)
    failures = models.PositiveIntegerField(default=0)
    last_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()
