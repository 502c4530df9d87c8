import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '#database';
import type { Page } from '../http/fields.js';
import { readCursor, toPage } from '../http/paging.js';
import { Conditions } from '../storage/conditions.js';
import type { ChangeQuery, ChangeView } from './changes.schemas.js';

export type Change = Omit<ChangeView, 'id' | 'at'>;

@Injectable()
export class ChangesRepository {
  constructor(private readonly database: Database) {}

  async add({ key_id, actor, address, action, target_id, fields }: Change): Promise<void> {
    await this.database.rows(
      'INSERT INTO changes (key_id, actor, address, action, target_id, fields) VALUES ($1, $2, $3, $4, $5, $6)',
      [key_id, actor, address, action, target_id, fields],
    );
  }

  async list({ target_id, cursor, limit }: ChangeQuery): Promise<Page<ChangeView>> {
    const where = new Conditions().add('target_id = ?', target_id).add('id < ?', readCursor(z.int(), cursor));
    const rows = await this.database.rows<Change & { id: number; at: Date }>(
      `SELECT * FROM changes WHERE ${where.sql} ORDER BY id DESC LIMIT ${where.param(limit + 1)}`,
      where.values,
    );
    return toPage(
      rows,
      limit,
      ({ id }) => id,
      (row) => ({ ...row, at: row.at.toISOString() }),
    );
  }
}
