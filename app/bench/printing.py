"""The bench's figures in a terminal."""

from rich import box
from rich.console import Console
from rich.table import Table

from app.bench.figures import Fact, Figures, Row


def print_figures(figures: Figures) -> None:
    table = Table("", box=box.SIMPLE_HEAD)
    for title in ("n", "p50 ms", "p95 ms", "stock p50", "stock p95", "p50 ratio", "p95 ratio"):
        table.add_column(title, justify="right")
    for row in figures.rows:
        ours, stock = row.ours, row.stock
        cells = [str(ours.count), f"{ours.p50_ms:,.0f}", f"{ours.p95_ms:,.0f}"]
        if stock:
            cells += (f"{stock.p50_ms:,.0f}", f"{stock.p95_ms:,.0f}")
            cells += (f"{row.ratio:.1f}", f"{stock.p95_ms / ours.p95_ms:.1f}")
        table.add_row(row.name, *cells)
    console = Console(highlight=False, width=120)
    console.print(table)
    for fact in figures.facts.items():
        console.print(in_a_line(fact), markup=False)


def in_a_line(found: Row | Fact) -> str:
    if isinstance(found, Row):
        against = f", {found.ratio:.1f} times as fast as stock" if found.stock else ""
        return f"{found.name}: {found.ours.p50_ms:,.0f} ms{against}"
    name, amount = found
    return f"{name}: {amount:,.0f}" if amount >= 100 else f"{name}: {amount:.1f}"
