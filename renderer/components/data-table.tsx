import { Anchor, Group, Pagination, Table, Text } from '@mantine/core';
import type { Key, ReactNode } from 'react';
import { Link } from 'react-router';
import { formatCount } from '../../main/common/words.ts';

export type Column<Row> = {
  title: ReactNode;
  cell: (row: Row) => ReactNode;
  numeric?: boolean;
  width?: number;
  sorted?: 'ascending' | 'descending';
};

export function DataTable<Row>({
  label,
  rows,
  columns,
  rowKey,
}: {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  rowKey?: (row: Row) => Key;
}) {
  return (
    <Table.ScrollContainer minWidth={0} type="native" tabIndex={0}>
      <Table aria-label={label} highlightOnHover>
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ title, numeric, width, sorted }, index) => (
              <Table.Th key={index} ta={numeric ? 'right' : undefined} w={width} aria-sort={sorted}>
                {title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, position) => (
            <Table.Tr key={rowKey?.(row) ?? position}>
              {columns.map(({ cell, numeric }, index) => (
                // Plain cells, because a styled one costs several times as much to render.
                <td key={index} className="cell" data-numeric={numeric}>
                  {cell(row)}
                </td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}

export const PAGE_SIZE = 25;

export const pageOf = (page: number, size = PAGE_SIZE) => ({ offset: (page - 1) * size, limit: size });

type PagerProps = { total: number; page: number; onChange: (page: number) => void; size?: number };

export function Pager({ total, page, onChange, size = PAGE_SIZE }: PagerProps) {
  if (total <= size && page === 1) return null;
  return (
    <Group justify="space-between">
      <Text size="sm" c="dimmed">
        {formatCount(Math.min(total, (page - 1) * size + 1))}–{formatCount(Math.min(total, page * size))} of{' '}
        {formatCount(total)}
      </Text>
      <Pagination
        size="sm"
        total={Math.ceil(total / size)}
        value={page}
        onChange={onChange}
        getControlProps={(control) => ({ 'aria-label': `${control} page` })}
      />
    </Group>
  );
}

export const participantPath = (id: string) => `/participants/${encodeURIComponent(id)}`;

export function PersonLink({ id }: { id: string }) {
  return (
    <Anchor component={Link} to={participantPath(id)} size="sm" style={{ whiteSpace: 'nowrap' }}>
      {id}
    </Anchor>
  );
}
