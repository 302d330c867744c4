"""A file of addresses to invite."""

from forecasting.errors import InvalidInput
from forecasting.files.rows import Upload
from forecasting.files.table import Table
from tournament.entries.admission import check_address

_ROSTER_ROLES = {"email": ("email_address", "mail", "address")}


def read_roster(upload: Upload) -> list[str]:
    table = Table(upload, _ROSTER_ROLES)
    # A bare list has no header: its first address stands where the header would.
    headless = [column for column in table.columns if "@" in column.header]
    column = headless[0] if headless else table.need("email")
    addresses = table.parse(column, lambda text: check_address(text) if text else "", "")
    with table.problems.at(table.header_row):
        addresses = [check_address(column.header), *addresses] if headless else addresses
    table.problems.raise_any()
    if not any(addresses):
        raise InvalidInput(f"{table.name} has no addresses below its header.")
    return list(dict.fromkeys(filter(None, addresses)))
