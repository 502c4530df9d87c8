import { Controller } from '@nestjs/common';
import { ADMINS, OPERATORS } from '../../access/caller.js';
import { Route, type Call } from '../../http/route.js';
import { connectionView, sourceView } from '../sources.schemas.js';
import { connectRequest, connectView, type ConnectRequest } from './connect.schemas.js';
import { Connections } from './connect.service.js';

/** A kit and its steps hold the source's secret, so they are for admins alone. */
@Controller()
export class ConnectController {
  constructor(private readonly connections: Connections) {}

  @Route('POST /v1/sources/{id}/connect', {
    id: 'sources.connect',
    summary: "Check the permissions, and make the shop's webhooks or say what to install. It is safe to repeat",
    roles: ADMINS,
    body: connectRequest,
    reply: connectView,
    onRepeat: 'reply',
  })
  connect({ caller, params, body }: Call<ConnectRequest>) {
    return this.connections.connect(caller, params.id, body);
  }

  @Route('GET /v1/sources/{id}/kit', {
    id: 'sources.get_kit',
    summary: "Shopware's app or Magento's module, as a zip",
    roles: ADMINS,
    file: 'application/zip',
  })
  async kit({ caller, params, response }: Call) {
    const { filename, bytes } = await this.connections.zip(caller, params.id);
    response.type('application/zip');
    response.header('content-disposition', `attachment; filename="${encodeURIComponent(filename)}"`);
    return bytes;
  }

  @Route('POST /v1/sources/{id}/test', {
    id: 'sources.test',
    summary: "Test the connection to the shop's API, and each permission",
    roles: OPERATORS,
    reply: connectionView,
  })
  test({ caller, params }: Call) {
    return this.connections.test(caller, params.id);
  }

  @Route('POST /v1/sources/{id}/check', {
    id: 'sources.check',
    summary: 'Run the scheduled check now, which also mends webhooks',
    roles: OPERATORS,
    reply: sourceView,
    onRepeat: 'reply',
  })
  check({ caller, params }: Call) {
    return this.connections.check(caller, params.id);
  }
}
