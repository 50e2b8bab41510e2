import type { Command } from 'commander';

export function stewardshipCommands(_program: Command): void {}
