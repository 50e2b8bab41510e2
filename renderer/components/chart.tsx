import type { ReactElement } from 'react';
import { ResponsiveContainer } from 'recharts';

/** Series colours that suit both light and dark. Tell series apart by shape or label as well. */
export const SERIES = ['var(--chart-1)', 'var(--chart-2)', 'var(--chart-3)', 'var(--chart-4)'] as const;
export const GUIDE = { stroke: 'var(--mantine-color-dimmed)', strokeDasharray: '4 4' };
export const CHART_MARGIN = { top: 8, right: 16, bottom: 16, left: 8 };

export const xLabel = (value: string) => ({ value, position: 'insideBottom' as const, offset: -10 });
export const yLabel = (value: string) => ({
  value,
  angle: -90,
  position: 'insideLeft' as const,
  style: { textAnchor: 'middle' as const },
});

export function Chart({ label, height = 240, children }: { label: string; height?: number; children: ReactElement }) {
  return (
    <figure aria-label={label} style={{ margin: 0, minWidth: 0 }}>
      <ResponsiveContainer height={height}>{children}</ResponsiveContainer>
    </figure>
  );
}
