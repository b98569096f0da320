// Finding values in a report's tables.
import type { Cell, Report, Table, Unit, Value } from "./types.ts";

/** A row's values by their columns' keys. */
export type Fields = Readonly<Record<string, Value | undefined>>;

function hasOwnUnit(cell: Cell | undefined): cell is Exclude<Cell, Value> {
  return typeof cell === "object" && cell !== null && "unit" in cell;
}

export function valueIn(cell: Cell | undefined): Value {
  return hasOwnUnit(cell) ? cell.value : (cell ?? null);
}

export function unitOf(cell: Cell | undefined, usual: Unit): Unit {
  return hasOwnUnit(cell) ? cell.unit : usual;
}

export function fieldsOf(table: Table, row: readonly Cell[]): Fields {
  return Object.fromEntries(table.columns.map((column, i) => [column.key, valueIn(row[i])]));
}

export function tableIn(report: Report, key: string): Table | undefined {
  return report.tables.find((table) => table.key === key);
}

export function rowsOf(table: Table | undefined): Fields[] {
  return table?.rows.map((row) => fieldsOf(table, row)) ?? [];
}

/** Those of the records that have no key, as at the top of --json. */
export function topFields(report: Report): Fields {
  const records = report.tables.filter((table) => table.isRecord && table.key === null);
  return Object.assign({}, ...records.flatMap(rowsOf));
}
