"""`palapa eval`."""

from typing import Annotated

import typer

from netops.errors import InputError
from netops.wording import count
from palapa_tui.cli.context import get_runtime
from palapa_tui.cli.output import Format, FormatOption, note, print_rows, say
from palapa_tui.tables import plain_table

_COLUMNS = ("scenario", "kind", "right", "calls", "tokens", "largest_request", "seconds", "miss", "verdict", "echo")
_TABLE_COLUMNS = ("scenario", "kind", "verdict", "calls", "tokens", "seconds", "miss")


def eval_command(
    ctx: typer.Context,
    model: Annotated[str | None, typer.Option(help="Another model on the configured server.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Picks the campus and the wordings.")] = 1,
    only: Annotated[str, typer.Option(metavar="NAMES", help="Scenarios or kinds, with commas.")] = "",
    bare: Annotated[bool, typer.Option("--bare", help="Give the model run_command alone, for comparison.")] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the last run of this model and seed.")] = False,
    timeout: Annotated[float, typer.Option(min=1, help="Seconds for one answer.")] = 900,
    list_only: Annotated[bool, typer.Option("--list", help="List the scenarios, and ask no model.")] = False,
    format: FormatOption = Format.table,
    size: Annotated[int, typer.Option(min=12, max=200, help="Devices on the campus. `large` has at least 48.")] = 12,
    wording: Annotated[int | None, typer.Option(min=1, max=4, help="Use this wording, whatever the seed.")] = None,
    baseline: Annotated[bool, typer.Option("--baseline", help="Score the echo script alone, with no model.")] = False,
) -> None:
    """Score a model on questions about a simulated campus. No real device is touched."""
    from agent.providers.servers import check_model
    from palapa_tui.cli.signals import run_until_stopped
    from palapa_tui.conversation.sessions import named_model
    from palapa_tui.evaluation.run_log import RunLog, as_row, by_kind, totals
    from palapa_tui.evaluation.scenarios import cases_by_campus, load_scenarios
    from palapa_tui.evaluation.trial import serve

    if baseline and (model or bare):
        raise InputError("--baseline asks no model. Leave out --model and --bare.")
    scenarios = load_scenarios(only)
    if list_only:
        cases = {case.scenario: case for _, group in cases_by_campus(scenarios, seed, size, wording) for case in group}
        rows = [
            {"scenario": each.name, "kind": each.kind, "question": cases[each].question}
            | {"earlier": list(cases[each].earlier)}
            for each in scenarios
        ]
        print_rows(rows, format)
        return
    config = get_runtime(ctx, attended=False).config

    async def run() -> int:
        settings = None if baseline else await named_model(config.model.overridden_by(model), lambda notice: None)
        if settings:
            await check_model(settings)
        name = (settings.name or "") if settings else "the echo script"
        log = RunLog(config.home / "evals", name, seed, bare, resume, size, wording)
        note(f"Scoring {name} on {count(len(scenarios), 'question')}. If it is stopped, --resume goes on.")
        left = [each for each in scenarios if each.name not in log.outcomes]
        for setup, group in cases_by_campus(left, seed, size, wording):
            async with serve(setup, ctx.find_root().obj.config_file) as bench:
                for case in group:
                    outcome = await (
                        bench.try_model(case, settings, bare, timeout) if settings else bench.try_echo(case)
                    )
                    if settings and outcome.error:
                        await check_model(settings)  # a server that has gone ends the run, and costs the model no point
                    log.add(outcome)
                    done = sum(each.name in log.outcomes for each in scenarios)
                    verdict = ": ".join(filter(None, (outcome.verdict, outcome.error or outcome.miss)))
                    note(f"[{done}/{len(scenarios)}] {outcome.scenario} in {outcome.seconds:.0f} s: {verdict}")
        outcomes = [log.outcomes[scenario.name] for scenario in scenarios]
        for_people = format is Format.table
        print_rows([as_row(each) for each in outcomes], format, columns=_TABLE_COLUMNS if for_people else _COLUMNS)
        (say if for_people else note)(f"\n{plain_table(by_kind(outcomes))}\n\n{totals(outcomes)}")
        note(f"Questions, calls and answers are in {log.path}")
        return 0

    raise typer.Exit(run_until_stopped(run()))
