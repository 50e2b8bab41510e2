import { useQuery } from '@tanstack/react-query';
import { rpc } from '../app/core.ts';
import { inOrder, useAllowed, type PagePart } from '../app/slots.ts';
import { Page } from '../components/page.tsx';
import { Checklist } from './checklist.tsx';
import { Overview } from './overview.tsx';

const PARTS = inOrder(import.meta.glob<PagePart>('../*/home-part.tsx', { eager: true }));

export default function Home() {
  const { data: study } = useQuery(rpc.study.current.queryOptions());
  const parts = useAllowed(PARTS);
  if (!study) return null;
  return (
    <Page
      title={study.name}
      description={
        study.simulated &&
        'These people are simulated. Their forecasts and suggestions are really computed from their data.'
      }
    >
      {parts.map(({ Part }, index) => (
        <Part key={index} />
      ))}
      <Overview />
      <Checklist simulated={study.simulated} />
    </Page>
  );
}
