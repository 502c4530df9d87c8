import { Injectable } from '@nestjs/common';
import type { Section } from '../configuration.schemas.js';
import type { Kind } from '../kind.js';
import { EndpointKind } from './endpoint.kind.js';
import { SourceKind } from './source.kind.js';
import { AccountKind, StoreKind } from './tenant.kinds.js';
import { TypeKind } from './type.kind.js';

@Injectable()
export class Kinds {
  readonly bySection: Record<Section, Kind>;

  constructor(accounts: AccountKind, stores: StoreKind, types: TypeKind, sources: SourceKind, endpoints: EndpointKind) {
    this.bySection = { accounts, stores, types, sources, endpoints };
  }
}

export const KIND_PROVIDERS = [Kinds, AccountKind, StoreKind, TypeKind, SourceKind, EndpointKind];
