import { Injectable } from '@nestjs/common';
import { type Source } from '#contracts';
import { Settings } from '#database';
import { eventsOf, type Observation, type ShopEvent, type StoryUpdate } from '#shops';
import { isFault, Rejections } from '../events/rejections.service.js';
import { SourceIntake } from '../sources/source-intake.service.js';
import { anonymous, markedErased } from './anonymous.js';

/** Puts a story's events onto their domain topics. */
@Injectable()
export class StoryEvents {
  constructor(
    private readonly settings: Settings,
    private readonly intake: SourceIntake,
    private readonly rejections: Rejections,
  ) {}

  /** The events are durable once the producer has flushed. */
  publish(source: Source, observation: Observation, update: StoryUpdate, isErased = false): void {
    const seen = isErased ? anonymous(observation) : observation;
    const catalogue = this.settings.catalogue;
    const eventsFor = (one: Observation) =>
      eventsOf(source, one, update, catalogue).map((event) => (isErased ? markedErased(event) : event));
    try {
      this.intake.publish(source, eventsFor(seen), seen.traceparent);
    } catch (fault) {
      if (!isFault(fault)) throw fault;
      // Its store was deleted while the observation waited. The story goes on, so the events themselves are kept.
      const kept = eventsFor({ ...seen, platformObject: undefined });
      for (const event of kept) this.rejections.add(fault, { body: plainEvent(event), headers: {} }, source);
    }
  }
}

/** An event as a publisher would write it. It names no store, so a resubmission goes to the source's own. */
function plainEvent({ type, key, entityId, createdAt, schemaVersion, data }: ShopEvent): Buffer {
  const head = {
    type,
    idempotency_key: key,
    entity_id: entityId,
    created_at: createdAt,
    schema_version: schemaVersion,
  };
  return Buffer.from(`${JSON.stringify(head).slice(0, -1)},"data":${data}}`);
}
