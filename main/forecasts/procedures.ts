import { z } from 'zod';
import { MODEL_NAMES, ModelName } from '../common/protocol/forecasts.ts';
import { FileHandle, Page, ParticipantCode } from '../common/schemas.ts';
import { Conventions } from '../imports/tables/conventions.ts';
import { ANALYSTS, RESEARCHERS, STAFF } from '../rpc/actor.ts';
import { hostProcedure, procedure } from '../rpc/procedure.ts';
import { requirePerson } from '../study/people.ts';
import { evaluateJob } from './evaluate.ts';
import { modelSummary, peopleByError, personalForecasts, residuals } from './review.ts';
import { trainJob } from './training.ts';

const Models = z
  .array(ModelName)
  .min(1)
  .default([...MODEL_NAMES]);

const forecastProcedures = {
  train: procedure(RESEARCHERS)
    .input(z.object({ models: Models }).prefault({}))
    .handler(({ input, context: { host, actor } }) =>
      host.jobs.start(trainJob, { ...input, actor }, 'Training models', actor),
    ),

  evaluate: hostProcedure(ANALYSTS)
    .input(
      Conventions.extend({
        file: FileHandle,
        scheme: z.enum(['forward', 'paper']).default('forward'),
        bins: z.literal([4, 12]).default(12),
        models: Models,
        label: z.string().trim().optional(),
        maxGapMinutes: z.number().positive().optional(),
        minIntervals: z.int().min(8).optional(),
      }),
    )
    .handler(({ input, context: { host, actor } }) => {
      // Events of one label are rarer than all events, so their gaps are longer and fewer.
      const { maxGapMinutes = input.label ? 4320 : 1440, minIntervals = input.label ? 20 : 30 } = input;
      return host.jobs.start(
        evaluateJob,
        { ...input, maxGapMinutes, minIntervals, file: host.files.resolve(input.file) },
        'Evaluating models',
        actor,
      );
    }),

  summary: procedure(STAFF).handler(({ context }) => modelSummary(context)),

  people: procedure(STAFF)
    .input(Page.prefault({}))
    .handler(({ input, context }) => peopleByError(context, input)),

  residuals: procedure(STAFF)
    .input(z.object({ model: ModelName, participant: ParticipantCode.optional() }))
    .handler(({ input, context }) =>
      residuals(context, input.model, input.participant ? requirePerson(context, input.participant).id : undefined),
    ),

  person: procedure(STAFF)
    .input(z.object({ participant: ParticipantCode }))
    .handler(({ input, context }) => personalForecasts(context.store, requirePerson(context, input.participant).id)),
};

export const forecastRoutes = { forecasts: forecastProcedures };
