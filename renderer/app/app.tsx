import { useQuery } from '@tanstack/react-query';
import { Welcome } from '../welcome/welcome.tsx';
import { CoreAlert } from './core-alert.tsx';
import { rpc } from './core.ts';
import { Frame } from './frame.tsx';

export function App() {
  const { data: study } = useQuery(rpc.study.current.queryOptions());
  return (
    <>
      <CoreAlert />
      {study === null && <Welcome />}
      {study && <Frame key={study.uid} study={study} />}
    </>
  );
}
