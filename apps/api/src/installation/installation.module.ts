import { Module } from '@nestjs/common';
import { InstallationController } from './installation.controller.js';
import { InstallationRepository } from './installation.repository.js';

@Module({ controllers: [InstallationController], providers: [InstallationRepository] })
export class InstallationModule {}
