import { MEASURES } from '../../common/measures.ts';
import { DAY, type Day, type Instant } from '../../common/time.ts';
import { defineJob } from '../../jobs/job.ts';
import { refreshAllDaily } from '../../observations/daily.ts';
import { ENGINE_ACTOR } from '../../rpc/actor.ts';
import type { Store } from '../../store/store.ts';
import { audit } from '../../study/audit.ts';
import { readSetting, writeSetting } from '../../study/study.ts';

const SETTING = 'location retention';

type Retention = { days: number; appliedOn?: Day };

const RAW_LOCATIONS = JSON.stringify(
  Object.entries(MEASURES).flatMap(([measure, { kind }]) => (kind === 'location' ? [measure] : [])),
);

export const retentionDays = (store: Store): number | null => readSetting<Retention>(store, SETTING)?.days ?? null;

export const setRetention = (store: Store, days: number | null): void =>
  writeSetting(store, SETTING, days === null ? undefined : { days });

export function isRetentionDue(store: Store, now: Instant): boolean {
  const retention = readSetting<Retention>(store, SETTING);
  return retention !== undefined && retention.appliedOn !== Math.floor(now / DAY);
}

export const retentionJob = defineJob('rights.retention', (_: void, environment) => {
  const { store, now, progress } = environment;
  const [days, today] = [retentionDays(store), Math.floor(now / DAY)];
  if (days === null) return { removed: 0 };
  // The daily figures outlive the positions, so they are worked out first.
  refreshAllDaily(environment);
  let removed = 0;
  store.overwritingDeletions(() =>
    store.bulk(store.column<number>('SELECT id FROM participant_keys'), (id) => {
      progress('Removing old locations');
      const sql =
        'DELETE FROM sample_packs WHERE participant_id = ? AND measure IN (SELECT value FROM json_each(?)) AND utc_day < ?';
      removed += store.run(sql, id, RAW_LOCATIONS, today - days).changes;
      store.run('DELETE FROM stays WHERE participant_id = ? AND day < ?', id, today - days);
    }),
  );
  store.write(() => {
    if (retentionDays(store) === days) writeSetting(store, SETTING, { days, appliedOn: today } satisfies Retention);
    if (removed > 0) audit({ store, now, actor: ENGINE_ACTOR }, 'locations.expired', undefined, { days, removed });
  });
  store.emptyLog();
  return { removed };
});
