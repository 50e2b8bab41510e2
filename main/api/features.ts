import { forecastsFeature } from '../forecasts/feature.ts';
import { importsFeature } from '../imports/feature.ts';
import { nudgesFeature } from '../nudges/feature.ts';
import { observationsFeature } from '../observations/feature.ts';
import type { Feature } from '../rpc/feature.ts';
import { simulationFeature } from '../simulation/feature.ts';
import { studyFeature } from '../study/feature.ts';
import { suggestionsFeature } from '../suggestions/feature.ts';
import { trackersFeature } from '../trackers/feature.ts';

/** Within a stage, the engine runs their steps in this order. */
const FEATURES: Feature[] = [
  studyFeature,
  trackersFeature,
  importsFeature,
  observationsFeature,
  forecastsFeature,
  suggestionsFeature,
  nudgesFeature,
  simulationFeature,
];

export const JOBS = FEATURES.flatMap(({ jobs = [] }) => jobs);
export const STEPS = FEATURES.flatMap(({ steps = [] }) => steps);
export const TABLES = FEATURES.flatMap(({ tables = [] }) => tables);
