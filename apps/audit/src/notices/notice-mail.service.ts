import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { createTransport, type Transporter } from 'nodemailer';
import { DAY_MS } from '#contracts';
import { Database } from '#database';
import { CONFIG, describeError, log, Timers, type Config } from '#runtime';
import { mailOf } from './mail-text.js';
import { addRecipient, unlessRunningElsewhere, readUnmailed, markNotices, type Notice } from './notices.repository.js';

const SMTP_MS = 10_000;
const GIVE_UP_MS = 3 * DAY_MS;

/** Mails notices to their owners, one mail for each recipient. A mail server that is away is tried again. */
@Injectable()
export class NoticeMail implements OnModuleInit, OnModuleDestroy {
  private readonly transport: Transporter | undefined;
  private readonly timers = new Timers();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly database: Database,
  ) {
    const timeouts = { connectionTimeout: SMTP_MS, greetingTimeout: SMTP_MS, socketTimeout: SMTP_MS };
    this.transport = config.smtpUrl ? createTransport({ url: config.smtpUrl, ...timeouts }) : undefined;
  }

  onModuleInit(): void {
    const everyMs = (this.config.noticeIntervalSeconds * 1000) / 2;
    this.timers.every('mail notices', everyMs, () => unlessRunningElsewhere(this.database, 'mail', () => this.run()));
  }

  async onModuleDestroy(): Promise<void> {
    await this.timers.stop();
    this.transport?.close();
  }

  private async run(): Promise<void> {
    const notices = await readUnmailed(this.database, this.config.noticeIntervalSeconds);
    const unfinished = new Set<Notice>();
    for (const [address, theirs] of this.byRecipient(notices)) {
      if (await this.send(address, theirs)) await addRecipient(this.database, theirs, address);
      else theirs.forEach((notice) => unfinished.add(notice));
    }
    const finished = notices.filter((notice) => !unfinished.has(notice));
    await markNotices(this.database, 'mailed_at', finished);
  }

  private byRecipient(notices: Notice[]): Map<string, Notice[]> {
    const mails = new Map<string, Notice[]>();
    for (const notice of notices) {
      if (!this.transport || Date.now() - notice.created_at.getTime() > GIVE_UP_MS) continue;
      const owners = notice.owners.length > 0 ? notice.owners : this.config.operatorEmails;
      for (const address of new Set(owners.map((owner) => owner.toLowerCase())))
        if (!notice.mailed_to.includes(address)) mails.set(address, [...(mails.get(address) ?? []), notice]);
    }
    return mails;
  }

  /** Whether this recipient is done with. Throws if the fault is the server's and not this recipient's. */
  private async send(to: string, notices: Notice[]): Promise<boolean> {
    try {
      await this.transport!.sendMail({
        from: this.config.mailFrom,
        to,
        headers: { 'Auto-Submitted': 'auto-generated' },
        ...mailOf(notices, this.config.publicUrl),
      });
      return true;
    } catch (error) {
      const { command, responseCode = 0 } = error as { command?: string; responseCode?: number };
      if (command !== 'RCPT TO' && command !== 'DATA') throw error;
      log.warn({ error: describeError(error) }, 'the mail server refused a notice');
      return responseCode >= 500;
    }
  }
}
