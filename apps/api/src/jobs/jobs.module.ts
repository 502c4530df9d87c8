import { Module } from '@nestjs/common';
import { JobRunner } from './job-runner.service.js';
import { JobsController } from './jobs.controller.js';
import { JobsRepository } from './jobs.repository.js';

@Module({ controllers: [JobsController], providers: [JobsRepository, JobRunner], exports: [JobsRepository, JobRunner] })
export class JobsModule {}
