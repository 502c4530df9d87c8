// Short names for what the API takes and gives. All of them come from its OpenAPI document.
import type { Body, Reply, Schemas } from '#client';

export type { DeliveryStatus, EndReason, HoldReason, Platform, Role, Scope } from '#contracts';
/** The sign-in through a provider is a matter between the dashboard and its server, and is not in the document. */
export type { SignInFault, SignInMethods } from '../../../api/src/access/session.schemas.js';

export type AccountPatch = Omit<Body<'patch', '/v1/accounts/{id}'>, 'id'>;
export type AccountView = Schemas['Account'];
export type AttemptView = Schemas['Attempt'];
export type CatalogueEntry = Schemas['EventType'];
export type ChangeView = Schemas['Change'];
export type ConnectView = Schemas['SourceConnect'];
export type CountView = Reply<'get', '/v1/deliveries/count'>;
export type DeliveryDetail = Schemas['DeliveryDetail'];
export type DeliveryView = Schemas['Delivery'];
export type EndpointView = Schemas['Endpoint'];
export type EndpointWithSecret = Schemas['EndpointWithSecret'];
export type ErasurePreview = Schemas['ErasurePreview'];
export type ErasureRequest = Body<'post', '/v1/erasures'>;
export type EventDetail = Schemas['EventDetail'];
export type EventView = Schemas['Event'];
export type HealthView = Schemas['EndpointHealth'];
export type JobKind = JobView['kind'];
export type JobPurpose = NonNullable<JobView['purpose']>;
export type JobView = Schemas['Job'];
export type KeyView = Schemas['Key'];
export type KeyWithToken = Schemas['KeyWithToken'];
export type MatchView = Schemas['Match'];
export type NewEndpoint = Body<'post', '/v1/endpoints'>;
export type NewKey = Body<'post', '/v1/keys'>;
export type OverviewView = Reply<'get', '/v1/overview'>;
export type PortalLinkView = Reply<'post', '/v1/stores/{id}/portal-links'>;
export type RejectedDetail = Schemas['RejectedDetail'];
export type RejectedView = Schemas['Rejected'];
export type SessionView = Schemas['Session'];
export type SharedHealthView = Schemas['SharedEndpointHealth'];
export type SourceChange = Omit<Body<'post', '/v1/sources'>, 'platform'>;
export type SourceHealthView = Schemas['SourceHealth'];
export type SourceView = Schemas['Source'];
export type StatsView = Reply<'get', '/v1/stats'>;
export type StorePatch = Omit<Body<'patch', '/v1/stores/{id}'>, 'id'>;
export type StoreView = Schemas['Store'];
export type StoryEvent = Schemas['StoryEvent'];
export type SyncView = Schemas['SourceSync'];
export type TestSendView = Reply<'post', '/v1/endpoints/{id}/test'>;
