"""The stack on one machine: private PostgreSQL and Redis servers, and the roles that use them."""


class StackError(Exception):
    """Something the operator can put right. The message is one line with the cause and the fix."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status
