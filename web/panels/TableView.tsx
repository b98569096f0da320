// Any of the program's tables, to be sorted and filtered.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { fieldsOf, unitOf, valueIn } from "../data/tables.ts";
import type { Cell, Column, Table, Value } from "../data/types.ts";
import { formatCount, formatValue, sentence } from "../format.ts";
import { type Links, usualLinks } from "./links.ts";

const FIRST_ROWS = 15;
const FEWEST_ROWS_TO_FILTER = 6;

type Row = readonly Cell[];

/** How a panel shows a column otherwise than its unit would. */
export type Renderers = Readonly<Record<string, (value: Value, row: Row) => ComponentChildren>>;

interface Props {
  readonly table: Table;
  readonly links?: Links;
  readonly renderers?: Renderers;
}

interface Order {
  readonly index: number;
  readonly isAscending: boolean;
}

export function Card(props: {
  title: string | null;
  tools?: ComponentChildren;
  isWide?: boolean;
  children: ComponentChildren;
}): VNode {
  return (
    <section class={props.isWide ? "card wide" : "card"}>
      <header>
        <h2>{props.title}</h2>
        {props.tools}
      </header>
      {props.children}
    </section>
  );
}

/** Commands and flags in the program's texts are set as code. */
export function Prose({ text }: { text: string }): VNode {
  const parts = text.split(/`([^`]*)`|(\+RTS(?: -[\w=.-]*\w)+)/);
  return <>{parts.map((part, i) => (i % 3 > 0 && part ? <code key={i}>{part}</code> : part))}</>;
}

function Absent({ table }: { table: Table }): VNode {
  return (
    <Card title={table.title}>
      <p class="absent">
        <Prose text={`${sentence(table.absent ?? "")}.`} />
      </p>
    </Card>
  );
}

function isText(column: Column): boolean {
  return column.unit === "text" || column.unit === "strings";
}

function shownColumns(table: Table): [Column, number][] {
  return table.columns.flatMap((column, i) => {
    const isEmpty = column.hidesZeros && table.rows.every((row) => !valueIn(row[i]));
    return column.title === null || isEmpty ? [] : [[column, i] as [Column, number]];
  });
}

function compare(one: Value, other: Value): number {
  if (one === null || other === null) {
    return Number(other === null) - Number(one === null);
  }
  return typeof one === "number" && typeof other === "number"
    ? one - other
    : String(one).localeCompare(String(other), "en", { numeric: true });
}

function chosenRows(table: Table, filter: string, order: Order | null): Row[] {
  const wanted = filter.toLowerCase();
  const columns = shownColumns(table);
  const rows = table.rows.filter((row) =>
    columns.some(([column, i]) =>
      formatValue(valueIn(row[i]), unitOf(row[i], column.unit)).toLowerCase().includes(wanted),
    ),
  );
  const sign = order?.isAscending ? 1 : -1;
  return order
    ? rows.sort((a, b) => sign * compare(valueIn(a[order.index]), valueIn(b[order.index])))
    : rows;
}

function CellView({
  table,
  row,
  index,
  links = usualLinks,
  renderers,
}: Props & { row: Row; index: number }): VNode {
  const column = table.columns[index] as Column;
  const [value, unit] = [valueIn(row[index]), unitOf(row[index], column.unit)];
  const render = renderers?.[column.title ?? ""];
  if (render) {
    return <td>{render(value, row)}</td>;
  }
  if (unit === "bar") {
    return (
      <td>
        <meter value={Number(value)} />
      </td>
    );
  }
  const text = formatValue(value, unit);
  const link = links(column, fieldsOf(table, row));
  const exact =
    typeof value === "number" && unit === "duration" ? `${formatCount(value)} ns` : undefined;
  return (
    <td
      class={isText(column) ? "text" : undefined}
      title={isText(column) ? text : exact}
      data-key={column.key}
      data-value={value}
    >
      {link ? (
        <button type="button" class="link" title={link.title} onClick={link.follow}>
          {text}
        </button>
      ) : (
        text
      )}
    </td>
  );
}

function RecordView({ table }: Props): VNode {
  const [row = []] = table.rows;
  return (
    <Card title={table.title}>
      <dl>
        {shownColumns(table).map(([column, i]) => {
          const value = valueIn(row[i]);
          const isList = Array.isArray(value) && column.key === "environment";
          return (
            <div key={i}>
              <dt>{column.title}</dt>
              <dd data-key={column.key} data-value={value}>
                {isList ? value.toSorted().join("\n") : formatValue(value, column.unit)}
              </dd>
            </div>
          );
        })}
      </dl>
      {table.note && <small>{table.note}</small>}
    </Card>
  );
}

function Head(props: {
  table: Table;
  order: Order | null;
  setOrder: (order: Order) => void;
}): VNode {
  const { table, order, setOrder } = props;
  return (
    <tr>
      {shownColumns(table).map(([column, index]) => {
        const direction = order?.isAscending ? "ascending" : "descending";
        const isAscending = order?.index === index ? !order.isAscending : isText(column);
        return (
          <th
            key={index}
            class={isText(column) ? "text" : undefined}
            aria-sort={order?.index === index ? direction : undefined}
          >
            {column.title && (
              <button type="button" title="Sort" onClick={() => setOrder({ index, isAscending })}>
                {column.title}
              </button>
            )}
          </th>
        );
      })}
    </tr>
  );
}

function RowsView(props: Props): VNode {
  const { table } = props;
  const [filter, setFilter] = useState("");
  const [order, setOrder] = useState<Order | null>(null);
  const [showsAll, setShowsAll] = useState(false);
  const rows = chosenRows(table, filter, order);
  const columns = shownColumns(table);
  const shown = showsAll ? rows : rows.slice(0, FIRST_ROWS);
  const field = (table.rows.length >= FEWEST_ROWS_TO_FILTER || filter !== "") && (
    <input
      type="search"
      placeholder="Filter"
      aria-label={`Filter ${table.title}`}
      value={filter}
      onInput={(event) => setFilter(event.currentTarget.value)}
    />
  );
  return (
    <Card title={table.title} tools={field}>
      <div class="table">
        <table data-table={table.key} hidden={table.rows.length === 0}>
          <thead>
            <Head table={table} order={order} setOrder={setOrder} />
          </thead>
          <tbody>
            {shown.map((row, i) => (
              <tr key={i}>
                {columns.map(([, index]) => (
                  <CellView key={index} {...props} row={row} index={index} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {table.rows.length === 0 && <p class="absent">None.</p>}
      {shown.length < rows.length && (
        <button type="button" class="link more" onClick={() => setShowsAll(true)}>
          Show all {formatCount(rows.length)} rows
        </button>
      )}
      {table.omitted > 0 && (
        <small>{formatCount(table.omitted)} more rank below these, and are left out.</small>
      )}
      {table.note && (
        <small>
          <Prose text={table.note} />
        </small>
      )}
    </Card>
  );
}

/** Nothing, for a table that the command line would not print either. */
export function TableView(props: Props): VNode | null {
  const { table } = props;
  if (table.title === null || (!table.absent && table.rows.length === 0 && !table.note)) {
    return null;
  }
  if (table.absent) {
    return <Absent table={table} />;
  }
  return table.isRecord ? <RecordView table={table} /> : <RowsView {...props} />;
}
