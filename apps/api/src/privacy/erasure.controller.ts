import { Controller } from '@nestjs/common';
import { ADMINS } from '../access/caller.js';
import { Route, type Call } from '../http/route.js';
import { jobView } from '../jobs/jobs.schemas.js';
import { erasureRequest, type ErasureRequest } from './erasure.schemas.js';
import { Erasure } from './erasure.service.js';

@Controller()
export class ErasureController {
  constructor(private readonly erasure: Erasure) {}

  @Route('POST /v1/erasures', {
    id: 'erasures.create',
    summary: "Erase a customer's personal data, for good",
    roles: ADMINS,
    body: erasureRequest,
    reply: jobView,
    status: 202,
  })
  create({ caller, body }: Call<ErasureRequest>) {
    return this.erasure.start(caller, body);
  }
}
