import { Module } from '@nestjs/common';
import { LagGauges } from './lag.gauges.js';
import { StateGauges } from './state.gauges.js';

/** Gauges of the whole installation. Every replica of audit reports the same values. */
@Module({ providers: [LagGauges, StateGauges] })
export class GaugesModule {}
