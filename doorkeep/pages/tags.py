"""Template tags and filters that every template has."""

from datetime import datetime
from functools import cache
from typing import Any

from django import template
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from lucide.templatetags.lucide import lucide

from connectors.upstream import text_of
from core.models import Model
from doorkeep.pages import navigation, values
from doorkeep.pages.forms import widgets

register = template.Library()
register.filter("as_options", widgets.as_options)
register.filter("reveal", values.reveal)
register.filter("lay_out", values.lay_out)
register.filter("as_editable", values.as_editable)
register.filter("text_of", text_of)


@register.simple_tag
@cache
def icon(name: str, size: int = 16) -> str:
    return lucide(name, size=size, aria_hidden="true", **{"class": "icon"})


@register.inclusion_tag("parts/tabs.html", takes_context=True)
def tabs(context: Any, place: navigation.Place, subject: Model | None = None) -> dict[str, Any]:
    return {"links": navigation.links_at(place, context["request"], subject)}


@register.filter
def exact(moment: datetime) -> str:
    return f"{moment.astimezone(timezone.get_default_timezone()):%Y-%m-%d %H:%M:%S %Z}"


@register.filter
def ago(moment: datetime) -> SafeString:
    # Of "2 days, 3 hours ago" the first part is enough.
    first, has_second, _ = str(naturaltime(min(moment, timezone.now()))).partition(",")
    coarse = f"{first} ago" if has_second else "just now" if first == "now" else first
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), exact(moment), coarse)


@register.filter
def seconds_until(moment: datetime) -> int:
    return max(0, int((moment - timezone.now()).total_seconds()))


@register.filter
def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return ""
    for size, unit in ((3_600_000, "h"), (60_000, "min"), (1000, "s")):
        if milliseconds >= size:
            return f"{milliseconds / size:.1f}".removesuffix(".0") + f" {unit}"
    return f"{milliseconds:.0f} ms"
