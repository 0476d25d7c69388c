"""What `eval` and `tournament` print."""

from typing import TYPE_CHECKING

from rich.table import Table

from . import terminal

if TYPE_CHECKING:
    from .evaluation import Evaluation, Tally
    from .tournaments import Tournament


def _table(first: str, *others: str) -> Table:
    table = Table(box=None, pad_edge=False)
    table.add_column(first, overflow="fold")
    for heading in others:
        table.add_column(heading, justify="right", overflow="fold")
    return table


def _tally_headings(tally: Tally) -> tuple[str, ...]:
    if tally.score_interval:
        return "Games", "Won", "Drawn", "Lost", "Score", "95% interval"
    return "Episodes", "Wins", "95% interval", "Mean score", "Mean steps"


def _tally_cells(tally: Tally) -> list[str]:
    if tally.score_interval:
        counts = tally.episodes, tally.wins, tally.draws, tally.episodes - tally.wins - tally.draws
        score = f"{tally.mean_score:.1%}", "{:.0%} to {:.0%}".format(*tally.score_interval)
        return [*(f"{count:,}" for count in counts), *score]
    return [
        f"{tally.episodes:,}",
        f"{tally.wins:,} ({tally.win_rate:.0%})",
        "{:.0%} to {:.0%}".format(*tally.interval),
        f"{tally.mean_score:,.3f}",
        f"{tally.mean_steps:,.0f}",
    ]


def print_standings(tournament: Tournament) -> None:
    tables = tournament.games | (
        {"All games": tournament.overall} if len(tournament.games) > 1 else {}
    )
    for name, rows in tables.items():
        rated = rows[0].rating is not None
        table = _table("Agent", *_tally_headings(rows[0]), *["Rating"] * rated, "Points")
        for row in rows:
            rating = [f"{row.rating:.0f} ± {row.rating_margin:.0f}"] if rated else []
            table.add_row(f"{row.place}. {row.agent}", *_tally_cells(row), *rating, str(row.points))
        terminal.out.print(name, style="bold")
        terminal.out.print(table, "")
    if crossed := tournament.cross_table:
        numbers = {agent: f"({number})" for number, agent in enumerate(crossed, 1)}
        table = _table("Agent", *numbers.values())
        for agent, row in crossed.items():
            scores = [f"{row[other].mean_score:.0%}" if other in row else "–" for other in crossed]
            table.add_row(f"{numbers[agent]} {agent}", *scores)
        terminal.out.print("Each row's score against each column", style="bold")
        terminal.out.print(table, "")


def print_files(tournament: Tournament) -> None:
    if tournament.cross_table:
        print(f"Wrote the standings and the cross table, as CSV and PNG, in {tournament.folder}")
    else:
        print(f"Wrote {tournament.table} and {tournament.heat_map}")


def print_evaluation(evaluation: Evaluation) -> None:
    has_fitness = evaluation.fitness is not None and not evaluation.opponent
    table = _table("Level", *_tally_headings(evaluation), *["Fitness"] * has_fitness)
    rows = [*evaluation.levels.items()] + [("all", evaluation)] * (len(evaluation.levels) > 1)
    rows += [(f"as {side}", tally) for side, tally in evaluation.sides.items()]
    rows += [("on fresh seeds", evaluation.fresh)] if evaluation.fresh else []
    if evaluation.opponent:
        terminal.out.print(f"Against {evaluation.opponent}, with each seed played from both sides.")
    for name, tally in rows:
        fitness = [f"{tally.fitness:,.1f}"] if has_fitness else []
        style = "bold" if tally is evaluation else None
        table.add_row(name, *_tally_cells(tally), *fitness, style=style)
    terminal.out.print(table)
    if evaluation.chosen_on_these:
        print("Go by the last row. The others have the seeds that it was chosen on, which flatter.")
