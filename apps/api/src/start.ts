import fastifyCookie from '@fastify/cookie';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { answerOps, listenOn, log, nestLogger, proxyTrustOf, RuntimeModule, type StartService } from '#runtime';
import { ApiModule } from './api.module.js';
import { serveDashboard } from './http/dashboard.js';
import { declaredRoutes } from './http/declared-routes.js';
import { BODY_BYTES } from './http/input.js';
import { describeApi } from './http/openapi.js';
import { answerProblem } from './http/problem.filter.js';
import { writeJson } from './http/raw-json.js';

const HEADERS = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff', 'referrer-policy': 'no-referrer' };

async function prepare(server: FastifyInstance): Promise<void> {
  server.addHook('onRequest', (request, reply, next) => {
    if (answerOps(request.raw, reply.raw)) reply.hijack();
    else reply.headers(HEADERS);
    next();
  });
  // A body is parsed by its route, once the caller is known.
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, bytes, done) => done(null, bytes));
  server.setReplySerializer(writeJson);
  await server.register(fastifyCookie);
  const routes = declaredRoutes(ApiModule);
  server.addHook('onRoute', (options) => {
    options.bodyLimit = routes.find(({ path, bodyBytes }) => bodyBytes && path === options.url)?.bodyBytes;
  });
  const document = describeApi(routes);
  server.get('/openapi.json', () => document);
  await serveDashboard(server);
}

export const start: StartService = async (config) => {
  const adapter = new FastifyAdapter({
    bodyLimit: BODY_BYTES,
    requestTimeout: 30_000,
    trustProxy: proxyTrustOf(config),
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 500 },
    frameworkErrors: (error: Error, _request: unknown, reply: unknown) => answerProblem(error, reply as FastifyReply),
  });
  const server = adapter.getInstance<FastifyInstance>();
  await prepare(server);
  const app = await NestFactory.create<NestFastifyApplication>(RuntimeModule.around(ApiModule, config), adapter, {
    logger: nestLogger,
    abortOnError: false,
    bodyParser: false,
  });
  await app.init();
  await server.ready();
  log.info({ port: await listenOn(server.server, config, 'apiPort') }, 'the API is listening');
  return app;
};
