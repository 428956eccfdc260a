"""The one way from a file to a table, which prize tables, a slot's tables, blackjack charts and logs all take.

    file ──decode──▶ cells ──find──▶ a table ──name──▶ columns with roles ──read──▶ numbers with units ──check──▶ …

| Step | Modules | Gives |
|---|---|---|
| decode | `formats`, and a module for each format | a `Source` for each place where a table may stand |
| find | `headers`, `selecting` | a `Grid`: one source and its header; then the rows that the user picked |
| name | `headings`, `columns` | a `Column` for each role of the reader's `Scheme` |
| read | `cells` | `Numbers`, which reads each different cell once |
| check | `accounting`, `units`, `totals` | doubts, worded with `remedies` |

Three rules make the checks, and each has one module:

- `accounting`: every cell is accounted for. It is used, is a label or a remark, or is left out by a setting.
- `units`: a column has one unit, and money needs a price.
- `totals`: what a table says of itself is checked.

A reader supplies its roles and its last step:

    columns = Columns(SCHEME, chosen)
    grid = open_grid(path, columns, worksheet, encoding)
    payout = only_column(grid, "payout", columns.candidates(grid.titles)["payout"], grid.rows)
    rows = [(row, cells) for row, cells in grid.rows() if summary_kind(first_cell(cells)) is None]
    numbers = Numbers(grid, rows, {payout: read_payout}, decimal)
    payouts = [numbers.read(row, payout, cells[payout]) for row, cells in rows]
    unit, doubts = one_unit(grid, payout, ((row, cells[payout]) for row, cells in rows))
    doubts += doubts_about_cells(grid, [row for row, _ in rows], [payout])

`grid.rows()` is a stream that can be run again, and its cells are text. No step needs all the rows in memory, so a
reader may count equal rows first with `copies`, and pass on only the first of each.
"""
