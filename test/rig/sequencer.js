import Sequencer from '@jest/test-sequencer';

/** Started last, these would leave the other workers idle. Jest knows how long a file takes only after a first run. */
const LONGEST =
  /\/test\/(dashboard\/|healing|kafka-outages|outages|no-loss|lapsed-leases|local-stack|api\/find-repair-erase)/;

const rankOf = ({ path }) => (LONGEST.test(path) ? 0 : path.includes('/test/') ? 1 : 2);

export default class LongestFirst extends Sequencer {
  async sort(tests) {
    return (await super.sort(tests)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
