import { Navigate, useParams } from 'react-router';
import { useGet } from '../api/queries.js';
import type { DeliveryView } from '../api/types.js';
import { Loaded } from '../parts/page.js';

/** A delivery is shown on its event's page. */
export const deliveryLink = ({ event_id, id }: DeliveryView): string => `/events/${event_id}?delivery=${id}`;

export const DeliveryRedirect = () => (
  <Loaded query={useGet('/v1/deliveries/{id}', { id: useParams().id! })}>
    {(delivery) => <Navigate replace to={deliveryLink(delivery)} />}
  </Loaded>
);
