"""The `postgresql` command."""

import click


@click.command()
def postgresql() -> None:
    """Print the script that lets PostgreSQL train and predict by itself.

    To install it, as a superuser: neurosheet postgresql | psql NAME
    """
    from importlib.resources import files

    script = files("neurosheet_templates") / "postgresql" / "install.sql"
    click.echo(script.read_text("utf-8"), nl=False)
