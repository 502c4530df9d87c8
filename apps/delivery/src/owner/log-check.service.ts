import { Injectable } from '@nestjs/common';
import type { Delivery } from '#contracts';
import { Database, Settings } from '#database';
import type { KafkaRecord } from '#kafka';
import { LogStatus } from '../backlog/log-status.service.js';
import { readLoggedSequences } from '../backlog/logged-sequence.repository.js';
import type { Input } from '../state/delivery-state.js';

const isRetry = ({ settings_version }: Delivery) => settings_version === undefined;

/** Asks whether deliveries were replayed, discarded or erased while they lay in Kafka. Healthy ones need no asking. */
@Injectable()
export class LogCheck {
  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly logStatus: LogStatus,
  ) {}

  /** Gives the logged sequence of each delivery that may be outdated. If the log cannot tell, the delivery is held. */
  async inputsFor(packs: readonly (readonly [KafkaRecord, Delivery[]])[]): Promise<Map<Delivery, Input>> {
    const at = Date.now();
    const inputs = new Map<Delivery, Input>();
    const asked = packs.flatMap(([record, deliveries]) =>
      this.logStatus.predatesRestore(record)
        ? deliveries
        : deliveries.filter(
            (delivery) =>
              isRetry(delivery) ||
              this.mayBeWithdrawn(delivery) ||
              this.logStatus.acceptedBeforeRestore(delivery.event),
          ),
    );
    if (asked.length === 0) return inputs;
    const logged = this.logStatus.isRestarted
      ? undefined
      : await this.settings.ask(() => readLoggedSequences(this.database, asked));
    for (const delivery of asked) {
      const unsure = logged ? !this.logStatus.isCurrent : this.logStatus.isCatchingUp || this.mayBeWithdrawn(delivery);
      if (unsure) inputs.set(delivery, { type: 'stopped', reason: 'log_behind', at });
      else if (logged) inputs.set(delivery, { type: 'log_read', sequence: logged.get(delivery)!, at });
    }
    return inputs;
  }

  mayBeWithdrawn({ event, endpoint_id }: Delivery): boolean {
    return event.accepted_at <= (this.settings.endpoints.get(endpoint_id)?.withdrawn_through ?? 0);
  }
}
