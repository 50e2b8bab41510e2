import { useSearchParams } from 'react-router';

/** Props for `Tabs` that keep the open tab in the address, so that a link or the command palette can lead to it. */
export function useTabInPath(first: string) {
  const [search, setSearch] = useSearchParams();
  return { value: search.get('tab') ?? first, onChange: (tab: string | null) => setSearch({ tab: tab ?? first }) };
}
