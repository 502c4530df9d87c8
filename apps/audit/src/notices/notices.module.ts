import { Module } from '@nestjs/common';
import { NoticeEvents } from './notice-events.service.js';
import { NoticeMail } from './notice-mail.service.js';

@Module({ providers: [NoticeEvents, NoticeMail] })
export class NoticesModule {}
