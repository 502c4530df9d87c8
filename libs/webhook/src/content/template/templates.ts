// Renders templates on a thread that all stores share, and loads liquidjs only once there is one.
import type { EndpointTemplate } from '#contracts';
import { OverBudgetError, stepsSpent } from '../budget.js';
import { Allowances, quickSteps } from './allowances.js';
import { CostlyWork } from './costly-work.js';
import type * as Engine from './engine.js';

/** Parsing such a template is costly by itself. */
const isLong = ({ body }: EndpointTemplate): boolean => body.length > 4096;
/** In the queue, all checks count as one store. */
const CHECKS = '';

const allowances = new Allowances();
const costlyWork = new CostlyWork();
/** Whether a template's last rendering took more than its quick steps. */
const wasCostly = new WeakMap<EndpointTemplate, boolean>();

let engine: typeof Engine | undefined;
let loading: Promise<typeof Engine> | undefined;

/** Loading takes the thread for about 100 ms, so call it as soon as a template is known. */
export async function loadTemplateEngine(): Promise<typeof Engine> {
  loading ??= import('./engine.js');
  engine = await loading;
  return engine;
}

/** Why a template could serve no event. */
export async function templateFault(template: EndpointTemplate): Promise<string | undefined> {
  const { faultOf } = await loadTemplateEngine();
  return isLong(template) ? costlyWork.run(CHECKS, () => faultOf(template)) : faultOf(template);
}

/**
 * The body for an envelope, at once unless that is costly: then it waits for its store's turn. Fails with a
 * `TemplateError`, or with a `TemplateBusyError` if the turn does not come.
 */
export function renderTemplate(
  template: EndpointTemplate,
  envelope: Buffer,
  storeId: string,
): Buffer | Promise<Buffer> {
  if (!engine) return loadTemplateEngine().then(() => renderTemplate(template, envelope, storeId));
  const { render } = engine;
  if (!(wasCostly.get(template) ?? isLong(template))) {
    const before = stepsSpent();
    try {
      return render(template, envelope, allowances.stepsFor(storeId, envelope.length));
    } catch (error) {
      if (!(error instanceof OverBudgetError)) throw error;
      wasCostly.set(template, true);
    } finally {
      allowances.charge(storeId, envelope.length, stepsSpent() - before);
    }
  }
  return costlyWork.run(storeId, () => {
    const before = stepsSpent();
    try {
      return render(template, envelope);
    } finally {
      wasCostly.set(template, stepsSpent() - before > quickSteps(envelope.length));
    }
  });
}

/** The body of a batch, from bodies that {@link renderTemplate} gave. */
export const joinRendered = (template: EndpointTemplate, bodies: readonly Buffer[]): Buffer =>
  engine!.join(template, bodies);
