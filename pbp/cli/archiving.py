"""`pbp export`, `pbp backup` and `pbp restore`."""

from pathlib import Path

import click

from pbp import config as configuration
from pbp.blocks import export as formats
from pbp.blocks.wording import Wording
from pbp.bot.campaign import Campaign
from pbp.bot.shift import wall_clock
from pbp.cli.common import campaign_option, chosen, config_option, explained
from pbp.cli.stored import stored_campaigns
from pbp.config import Config
from pbp.phrase import phrase
from pbp.schema import Invalid
from pbp.setup.writing import OWNER_ONLY, write_atomically
from pbp.store import archive
from pbp.store.database import Database

_ANYONE_READS = 0o644
_file_argument = click.argument(
    "file", type=click.Path(path_type=Path, dir_okay=False, allow_dash=True), required=False
)
_force_option = click.option("--force", is_flag=True, help="Write over the file if it exists.")


@click.command("export")
@_file_argument
@config_option
@campaign_option
@click.option("--format", "kind", type=click.Choice(["csv", "json"]), help="By default as FILE ends, or else csv.")
@click.option("--public", is_flag=True, help="Only what the players may see.")
@click.option("--separator", type=click.Choice([",", ";"]), help="For CSV. By default ; in Russian and , in English.")
@_force_option
def export(
    file: Path | None, path: Path, name: str | None, kind: str | None, public: bool, separator: str | None, force: bool
) -> None:
    """Write the ledger to FILE (- for the screen): CSV for a spreadsheet, or JSON."""
    with explained(path):
        campaign = _only(configuration.load(path), name)
        if file and file.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise Invalid(phrase("cli.not_a_workbook", path=str(file.with_suffix(".csv"))))
        kind = kind or ("json" if file and file.suffix.lower() == ".json" else "csv")
        with campaign.reading():
            if kind == "json":
                data = formats.as_json(campaign.game, public=public)
            else:
                data = formats.as_csv(campaign.game, campaign.wording, public=public, separator=separator)
        file = file or _default_name(campaign, f"{'.public' * public}.{kind}")
        if _write(file, data, force, _ANYONE_READS if public else OWNER_ONLY):
            click.echo(campaign.wording("export.written", name=campaign.config.key, path=str(file), public=public))


@click.command("backup")
@_file_argument
@config_option
@campaign_option
@_force_option
def backup(file: Path | None, path: Path, name: str | None, force: bool) -> None:
    """Save a whole campaign to FILE. The bot may keep running."""
    with explained(path):
        campaign = _only(configuration.load(path), name)
        with campaign.reading() as store:
            data, count = archive.dump(store, wall_clock()), len(campaign.game.state.entries)
        file = file or _default_name(campaign, ".pbp")
        if _write(file, data, force, OWNER_ONLY):
            click.echo(campaign.wording("archive.saved", name=campaign.config.key, path=str(file), entries=count))


@click.command("restore")
@click.argument("file", type=click.Path(path_type=Path))
@config_option
@click.option("--replace", is_flag=True, help="Put it in the place of the same campaign, which is kept aside.")
def restore(file: Path, path: Path, replace: bool) -> None:
    """Bring a campaign from a backup into the configuration's database."""
    with explained(path):
        config = configuration.load(path)
        try:
            with file.open("rb") as opened:
                saved = archive.read(opened.read(archive.MAX_BYTES))
        except OSError as error:
            raise Invalid(phrase("config.unreadable", path=str(file), detail=error.strerror)) from None
        wanted = next((each for each in config.campaigns if each.key == saved.key), None)
        if wanted is None:
            raise Invalid(phrase("archive.not_configured", name=saved.key))
        database = Database.open(config.database_url)
        set_aside = Campaign.restore(wanted, database, saved, wall_clock(), replace=replace)
        database.close()
        wording = Wording(wanted.settings.language, wanted.settings.zone)
        click.echo(wording("archive.restored", name=saved.key, entries=saved.entries, made=saved.made, old=set_aside))


def _only(config: Config, name: str | None) -> Campaign:
    if len(found := chosen(config, name)) > 1:
        raise Invalid(phrase("archive.which", names=[each.key for each in found]))
    campaign = next(stored_campaigns(config, name), None)
    if campaign is None:
        raise SystemExit(1)
    return campaign


def _default_name(campaign: Campaign, ending: str) -> Path:
    return Path(f"{campaign.config.file_stem}-{wall_clock().astimezone(campaign.wording.zone):%Y-%m-%d-%H%M%S}{ending}")


def _write(file: Path, data: bytes, force: bool, mode: int) -> bool:
    """False if it went to standard output, which must then hold nothing else."""
    if str(file) == "-":
        click.echo(data, nl=False)
        return False
    if file.exists() and not (force and file.is_file()):
        raise Invalid(phrase("archive.file_exists", path=str(file)))
    write_atomically(file, data, mode)
    return True
