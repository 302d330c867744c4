"""Emptying the outbox. A notice stays in it until the mail server has taken or refused it."""

import logging
import smtplib
from datetime import timedelta

from django.core.mail import EmailMessage, get_connection
from django.utils import timezone

from tournament.leases import take_lease
from tournament.notices.models import Notice
from tournament.storage import BATCH_ROWS

GIVE_UP_AFTER = timedelta(days=3)
logger = logging.getLogger(__name__)


def send_outbox() -> None:
    now = timezone.now()
    waiting = Notice.objects.filter(is_done=False, written_at__gt=now - GIVE_UP_AFTER)
    notices = list(waiting.exclude(leased_until__gt=now).order_by("pk")[:BATCH_ROWS])
    if not notices:
        return
    with get_connection() as connection:
        for notice in notices:
            row = waiting.filter(pk=notice.pk)
            if not take_lease(row):
                continue
            try:
                EmailMessage(
                    notice.subject, notice.body, to=[notice.address], connection=connection
                ).send()
            except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError) as refusal:
                logger.warning("The mail server refused notice %s.", notice.pk)
                if _is_temporary(refusal):
                    continue
            row.update(is_done=True, body="")


def _is_temporary(refusal: smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError) -> bool:
    if isinstance(refusal, smtplib.SMTPDataError):
        return refusal.smtp_code < 500
    return all(code < 500 for code, _ in refusal.recipients.values())
