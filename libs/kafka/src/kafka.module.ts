import { Catch, Global, Module, type INestMicroservice, type RpcExceptionFilter, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { AsyncMicroserviceOptions } from '@nestjs/microservices';
import { throwError, type Observable } from 'rxjs';
import { nestLogger, RuntimeModule, type Config } from '#runtime';
import { KafkaTransport } from './consumer/transport.js';
import { Pacer } from './pacing/pacer.js';
import { Producer } from './producer/producer.js';

@Global()
@Module({ providers: [Producer, Pacer, KafkaTransport], exports: [Producer, Pacer, KafkaTransport] })
export class KafkaModule {}

/** Nest's own filter would replace a handler's error with "Internal server error". */
@Catch()
class PassErrorsOn implements RpcExceptionFilter {
  catch(error: unknown): Observable<never> {
    return throwError(() => error);
  }
}

/** Starts a service whose controllers consume Kafka. Closing it stops the consumers first, then runs Nest's hooks. */
export async function startMicroservice(service: Type, config: Config): Promise<INestMicroservice> {
  const app = await NestFactory.createMicroservice<AsyncMicroserviceOptions>(RuntimeModule.around(service, config), {
    inject: [KafkaTransport],
    useFactory: (strategy: KafkaTransport) => ({ strategy }),
    logger: nestLogger,
    abortOnError: false,
  });
  await app.useGlobalFilters(new PassErrorsOn()).listen();
  return app;
}
