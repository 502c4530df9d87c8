import { withQuery } from '../api/client.js';
import { MASK } from '../parts/edits.js';
import { To } from '../parts/page.js';

/** An event, or a delivery of one. */
interface AboutEntity {
  id: string;
  event_id?: string;
  entity_id: string | null;
  order_number?: string | null;
}

/** A story is named by any one of its events. */
export const storyOf = ({ id, event_id = id }: AboutEntity): string => withQuery('/story', { event_id });

/** An order by the number that its customer knows, and anything else by its id. */
export const StoryLink = ({ about }: { about: AboutEntity }) =>
  about.entity_id && (
    <div className="mono clip" style={{ maxWidth: '10rem' }} title={about.entity_id}>
      {about.entity_id === MASK ? MASK : <To to={storyOf(about)}>{about.order_number ?? about.entity_id}</To>}
    </div>
  );
