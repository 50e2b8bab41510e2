import { List } from '@mantine/core';
import { notifications } from '@mantine/notifications';

/** For the end of work that takes its own screen away. It stays until it is closed. */
export function showOutcome(title: string, lines: string[]): void {
  const message = (
    <List size="sm" c="var(--mantine-color-text)">
      {lines.map((line) => (
        <List.Item key={line}>{line}</List.Item>
      ))}
    </List>
  );
  notifications.show({ title, message, color: 'teal', autoClose: false, closeButtonProps: { 'aria-label': 'Close' } });
}
