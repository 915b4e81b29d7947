"""A channel's form: guided fields make the address. Secrets go in, and never come out."""

import re
from typing import Any
from urllib.parse import quote, urlencode

from django import forms
from django.contrib.postgres.forms import SimpleArrayField
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from unfold import widgets

from alerts.admin.senders import SecretInput
from alerts.models import Channel
from alerts.transports import address_meant
from alerts.transports.base import SendFailure
from alerts.transports.telegram import Telegram

KEEP = "keep"
# The fields that each kind shows.
FIELDS_OF = {
    "telegram": ["token", "chat"],
    "email": ["recipients", "server", "security", "port", "user", "password", "sender"],
    "address": ["new_address"],
}
_KINDS = [("telegram", "Telegram"), ("email", "E-mail"), ("address", "A webhook or another service")]
_SECURITY = [("starttls", "STARTTLS (port 587)"), ("ssl", "TLS (port 465)"), ("insecure", "None (port 25)")]
_PORTS = {"starttls": 587, "ssl": 465, "insecure": 25}
_CHAT = RegexValidator(r"\A(-?\d+|@\w+)(:\d+)?\Z", "Give a number, such as 987654 or -1001234, or @channel.")
_HOST = RegexValidator(r"\A[\w.-]+\Z", "Give a host name alone, such as smtp.example.com.", flags=re.ASCII)


def _text(label: str, help_text: str = "", **options: Any) -> forms.CharField:
    options.setdefault("widget", widgets.UnfoldAdminTextInputWidget)
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=2000, **options)


class ChannelForm(forms.ModelForm):
    kind = forms.ChoiceField(
        label="Send by", choices=_KINDS, initial="telegram", widget=widgets.UnfoldAdminRadioSelectWidget
    )
    token = _text(
        "Bot token", "In Telegram, send /newbot to @BotFather.", widget=SecretInput("123456:ABC-def…")
    )
    chat = _text(
        "Chat",
        "Send /start to your bot and leave this empty: Gifty finds the chat. Or give its id, or @channel.",
        validators=[_CHAT],
    )
    recipients = SimpleArrayField(
        forms.EmailField(),
        label="To",
        required=False,
        widget=widgets.UnfoldAdminTextInputWidget,
        help_text="E-mail addresses, with commas between.",
    )
    server = _text("Mail server", "Your provider's SMTP server, such as smtp.gmail.com.", validators=[_HOST])
    security = forms.ChoiceField(choices=_SECURITY, required=False, widget=widgets.UnfoldAdminSelectWidget)
    port = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=65535,
        widget=widgets.UnfoldAdminIntegerFieldWidget,
        help_text="Empty: the usual one.",
    )
    user = _text("User name")
    password = _text(
        "Password",
        "Many providers want an app password here.",
        strip=False,
        widget=widgets.UnfoldAdminPasswordWidget({"autocomplete": "new-password"}),
    )
    sender = forms.EmailField(
        label="From",
        required=False,
        widget=widgets.UnfoldAdminEmailInputWidget,
        help_text="Empty: the user name if it is an address, or else the first recipient.",
    )
    new_address = _text(
        "Address",
        "https://… for a webhook, or an Apprise URL such as ntfy://topic or slack://….",
        widget=SecretInput(),
    )

    found_chat = ""

    class Meta:
        model = Channel
        fields = ["name", "secret"]
        widgets = {"secret": SecretInput()}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            kind: Any = self.fields["kind"]
            kind.choices, kind.initial = [(KEEP, "The present address"), *_KINDS], KEEP

    def clean(self) -> None:
        kind = self.cleaned_data.get("kind", KEEP)
        for name in {name for other, names in FIELDS_OF.items() if other != kind for name in names}:
            self.errors.pop(name, None)
        if kind != KEEP and not any(map(self.has_error, FIELDS_OF[kind])):
            makers = {"telegram": self._telegram, "email": self._email, "address": self._address}
            self.instance.address = makers[kind]()

    def _telegram(self) -> str:
        [token] = self._required("token")
        chat = self.cleaned_data["chat"]
        try:
            address = address_meant(f"tgram://{token}/{chat or 0}")
        except ValidationError:
            raise ValidationError({"token": "A bot's token looks like 123456:ABC-def…."}) from None
        if chat:
            return address
        chat_id, self.found_chat = _only_chat(Telegram(address))
        return f"tgram://{token}/{chat_id}"

    def _email(self) -> str:
        recipients, server = self._required("recipients", "server")
        user, password, security = (self.cleaned_data[name] for name in ("user", "password", "security"))
        security = security or "starttls"
        login = f"{quote(user, safe='')}:{quote(password, safe='')}@" if user else ""
        sender = self.cleaned_data["sender"] or (user if "@" in user else recipients[0])
        options = {"smtp": server, "mode": security, "from": sender, "to": ",".join(recipients)}
        scheme, port = "mailto" if security == "insecure" else "mailtos", self.cleaned_data["port"]
        query = urlencode(options, quote_via=quote)
        return address_meant(f"{scheme}://{login}{server}:{port or _PORTS[security]}?{query}")

    def _address(self) -> str:
        [typed] = self._required("new_address")
        try:
            return address_meant(typed, self.instance.address)
        except ValidationError as error:
            raise ValidationError({"new_address": error}) from None

    def _required(self, *names: str) -> list[Any]:
        if missing := [name for name in names if not self.cleaned_data[name]]:
            raise ValidationError(dict.fromkeys(missing, "This field is required."))
        return [self.cleaned_data[name] for name in names]


def _only_chat(bot: Telegram) -> tuple[int, str]:
    """The id and name of the one chat that has written to the bot."""
    try:
        chats = bot.recent_chats()
    except SendFailure as failure:
        raise ValidationError({"chat": f"The bot's chats could not be listed. {failure}"}) from None
    if len(chats) == 1:
        return chats.popitem()
    named = ", ".join(f"{chat_id} ({name})" for chat_id, name in list(chats.items())[:10])
    several = f"The bot has heard from {named}. Give one of these ids, and the token again."
    none = "Nobody has written to this bot lately. Send it /start or add it to your group, then try again."
    raise ValidationError({"chat": several if chats else none})
