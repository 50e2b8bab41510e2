import { readFileSync } from 'node:fs';
import { isProcedure } from '@orpc/server';
import { expect, test } from 'vitest';
import { router } from '../../main/api/router.ts';
import { ROLES } from '../../main/common/roles.ts';
import { teamProcedures } from '../../main/server/team-procedures.ts';
import { testStudy } from '../support/study.ts';
import { PROXIED, teamServer } from '../support/team.ts';

const pathsIn = (node, path = []) =>
  isProcedure(node) ? [path] : Object.entries(node).flatMap(([key, child]) => pathsIn(child, [...path, key]));

test('every procedure answers exactly the roles in the table, and never nobody', async () => {
  await using study = await testStudy();
  await using server = await teamServer(study, PROXIED);
  const callers = { nobody: server.client() };
  for (const role of ROLES) callers[role] = await server.member(role);

  const lines = [];
  for (const path of pathsIn({ ...router, team: teamProcedures() })) {
    const allowed = [];
    for (const [name, client] of Object.entries(callers)) {
      // No procedure takes this input, so those that are allowed do nothing, unless they take none at all.
      const response = await client.post(`/rpc/${path.join('/')}`, { json: 'not an input' });
      await response.body.cancel();
      expect(response.status, `${path.join('.')} as ${name}`).toBeLessThan(500);
      if (response.status !== 401 && response.status !== 403) allowed.push(name);
    }
    lines.push(`${path.join('.')}: ${allowed.join(' ') || 'local only'}`);
  }
  const table = readFileSync(new URL('roles.txt', import.meta.url), 'utf8');
  expect(`${lines.sort().join('\n')}\n`).toBe(table);
});
