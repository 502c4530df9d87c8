import { randomUUID } from 'node:crypto';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { describeError, log, PROBLEM_CONTENT_TYPE, writeProblem } from '#runtime';
import { FieldError, TemplateBusyError } from '#webhook';
import { badField, faultyFields, Problem, unavailable } from './problem.js';

/** Socket errors, and Postgres's classes for a lost connection, a lack of resources and a shutdown. */
const OUTAGE_CODE = /^(E[A-Z_]{4,}$|08|53|57)/;
/** `pg` gives these no code. */
const OUTAGE_MESSAGE = /^(Connection terminated|timeout exceeded|Query read timeout|Client has encountered)/;

const QUERY_CANCELLED = '57014';
const UID_INDEX = /^(endpoint|source)s_uid$/;

export const isDeadlock = (error: unknown): boolean => (error as { code?: unknown }).code === '40P01';

function problemOf(error: unknown, { request }: FastifyReply): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof FieldError) return badField(error.field, error.message);
  if (error instanceof TemplateBusyError) return new Problem(503, 'busy', `Try again: ${error.message}`);
  const { statusCode = 500 } = error as { statusCode?: number };
  const code = String((error as { code?: unknown }).code);
  const status = error instanceof HttpException ? error.getStatus() : statusCode;
  const message = describeError(error);
  if (status === 413)
    return new Problem(413, 'too_large', `The body is larger than ${request.routeOptions.bodyLimit} bytes`);
  if (status < 500) return new Problem(status, status === 404 ? 'not_found' : 'bad_request', message);
  if (code === QUERY_CANCELLED)
    return new Problem(422, 'too_broad', 'The search took too long. Give it a shorter span of time.');
  const [, holder] = UID_INDEX.exec((error as { constraint?: string }).constraint ?? '') ?? [];
  if (holder) return faultyFields(409, 'conflict', [{ field: 'uid', message: `is taken by another ${holder}` }]);
  if (isDeadlock(error)) return new Problem(503, 'busy', 'It collided with other work and changed nothing. Try again.');
  if (!code.startsWith('ERR_') && (OUTAGE_CODE.test(code) || OUTAGE_MESSAGE.test(message)))
    return unavailable('Postgres');
  const reference = randomUUID();
  log.error({ reference, stack: (error as Error).stack }, message);
  return new Problem(500, 'internal', `Something failed on our side. The API's log has it under ${reference}.`);
}

export function answerProblem(error: unknown, reply: FastifyReply): void {
  const { status, code, message: detail, faults } = problemOf(error, reply);
  const errors = faults.length > 0 ? faults : undefined;
  const { headers, body } = writeProblem({ status, code, detail, field: faults[0]?.field, errors });
  reply.status(status).type(PROBLEM_CONTENT_TYPE).headers(headers).header('cache-control', 'no-store').send(body);
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    answerProblem(error, host.switchToHttp().getResponse());
  }
}
