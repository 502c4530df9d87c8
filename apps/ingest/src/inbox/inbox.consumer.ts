import { Controller } from '@nestjs/common';
import { Consume, readingOf, type Batch } from '#kafka';
import { Inbox } from './inbox.service.js';

/** The shared inbox, for writers that are trusted with every store. */
@Controller()
export class InboxConsumer {
  constructor(private readonly inbox: Inbox) {}

  @Consume({ ...readingOf('ingest'), bulk: true })
  handle(batch: Batch): Promise<void> {
    return this.inbox.take(batch);
  }
}
