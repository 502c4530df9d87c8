import { Injectable } from '@nestjs/common';
import { erasedIn, messagesOf, type ErasureRecord, type RejectedRecord } from '#contracts';
import { ErasedEntities, Settings, type Queryable } from '#database';
import { addErasures } from './erasures.repository.js';
import { applyErasures } from './scrubbing.repository.js';

/** Erased data that is sent again may also be rejected, and would then be kept as it came. */
@Injectable()
export class ReturnedRejections {
  constructor(
    private readonly settings: Settings,
    private readonly erased: ErasedEntities,
  ) {}

  async among(records: readonly RejectedRecord[]): Promise<RejectedRecord[]> {
    await this.settings.confirmPatiently();
    await this.erased.catchUp();
    return this.erased.isEmpty ? [] : records.filter((record) => this.hasErased(record));
  }

  async empty(transaction: Queryable, records: readonly RejectedRecord[]): Promise<void> {
    if (records.length === 0) return;
    const request_id = records[0]!.id;
    const erasures = records.map(({ id, rejected_at }): ErasureRecord => ({
      target: 'rejected',
      id,
      stored_at: Date.parse(rejected_at),
      request_id,
    }));
    await addErasures(transaction, erasures);
    await applyErasures(transaction, [request_id]);
  }

  private hasErased(record: RejectedRecord): boolean {
    return messagesOf(record, Buffer.from(record.value_base64, 'base64').toString()).some(
      ({ type, storeId, entityId, text }) => {
        const event = { type, entityId, data: text, isOfSource: record.source_id !== null };
        return erasedIn(event, this.erased.in(storeId, record.source_id ?? undefined)) !== undefined;
      },
    );
  }
}
