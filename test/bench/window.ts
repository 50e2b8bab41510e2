import { median } from 'simple-statistics';

/** Clicks `control`, or types into it, and times inside the page until the frame in which `shown` has other text. */
export const untilShown = (page, shown, control, typed) =>
  page.evaluate(
    async ([watched, target, text]) => {
      const content = () => document.querySelector(watched)?.textContent;
      while (!document.querySelector(target)) await new Promise(requestAnimationFrame);
      const [before, element, start] = [content(), document.querySelector(target), performance.now()];
      if (text === undefined) element.click();
      else {
        Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(element, text);
        element.dispatchEvent(new Event('input', { bubbles: true }));
      }
      while (!content() || content() === before) await new Promise(requestAnimationFrame);
      return performance.now() - start;
    },
    [shown, control, typed],
  );

/** The median of what `measure` returns. */
export async function medianOfRuns(runs, measure) {
  const times = [];
  for (let run = 0; run < runs; run++) times.push(await measure(run));
  return median(times);
}
