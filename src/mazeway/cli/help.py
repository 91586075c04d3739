"""`--help`, with the options in sections, and advice on a mistyped command line."""

import click

SECTIONS = {
    "Main options": """
        --start --goal --out --algorithm --watch --json --toward --sources --levels --matrix
        --together --port --browser --help""",
    "If the file is read wrongly": "--wall --open --skip --page --wall-layer --level --understood",
    "The route": "--via --avoid --nearest --snap --limit --any --smooth",
    "Moves": """
        --moves --diagonal --cut-corners --spacing --wrap --turn --facing --link --one-way
        --floors""",
    "Costs": "--costs --price --charge",
    "Maps and rasters": "--world --lonlat --band --slope --heights --height-unit",
    "Robots": "--radius --soft --unknown --poses",
    "With --together": "--agents --seconds --timeout --seed",
    "Pictures and animation": "--pixels --speed --delay",
    "Large jobs": "--memory --workers --scheduler",
}
"""The options of every command that reads a maze, in the order in which they are shown."""


class Group(click.Group):
    """A group that lists its commands in the order given, not alphabetically."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


class Command(click.Command):
    """A command whose help begins with the options that a beginner needs."""

    allow_extra_args = True  # so that they are refused below, with advice

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if extra := super().parse_args(ctx, args):
            advice = (
                "Type a cell with no space, as in 2,3, and put quotes around a name that has one"
            )
            raise click.UsageError(f"{extra[0]!r} was not expected. {advice}")
        return extra

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = {flag: option for option in self.get_params(ctx) for flag in option.opts}
        for title, flags in SECTIONS.items():
            shown = (options[flag] for flag in flags.split() if flag in options)
            if rows := [row for option in shown if (row := option.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(rows)
