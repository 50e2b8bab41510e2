/** @jsxImportSource preact */
import { useEffect, useState } from 'preact/hooks';
import { countOf } from '../../../main/common/words.ts';
import { recordWalk, type Tally } from '../device/walk.ts';
import { Card } from '../parts.tsx';
import type { Paired } from '../session.ts';

/** While a walk is recorded it covers the app, so that a pocket can press nothing but Finish. */
export function Walk({ hidden, ...paired }: Paired & { hidden: boolean }) {
  const [walk, setWalk] = useState<{ stop: () => void }>();
  const [tally, setTally] = useState<Tally>();
  const { location, motion } = paired.view.asks;
  function start() {
    setTally({ fixes: 0, readings: 0 });
    setWalk({ stop: recordWalk(paired, setTally) });
  }
  useEffect(() => walk?.stop, [walk]);
  if (hidden) return null;
  return (
    <div className={walk && 'cover'}>
      <Card title={walk ? 'Recording your walk' : 'Going for a walk?'}>
        <small>
          Records your {[location && 'route', motion && 'movement'].filter(Boolean).join(' and ')} while this app is
          open and the screen is on.
        </small>
        {tally && (
          <p>
            {countOf(tally.fixes, 'position')} and {countOf(tally.readings, 'movement reading')}
            {walk ? ' so far' : ' saved'}.
          </p>
        )}
        {walk ? (
          <button className="primary large" onClick={() => setWalk(undefined)}>
            Finish the walk
          </button>
        ) : (
          <button onClick={start}>Record a walk</button>
        )}
      </Card>
    </div>
  );
}
