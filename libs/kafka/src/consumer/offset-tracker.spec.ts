import fc from 'fast-check';
import { OffsetTracker } from './offset-tracker.js';

test('the commit point is the lowest unfinished offset, whatever the gaps and the order of finishing', () => {
  const finishingOrder = fc.uniqueArray(fc.nat(1000), { minLength: 1 });
  fc.assert(
    fc.property(finishingOrder, (offsets) => {
      const tracker = new OffsetTracker(0);
      const releases = new Map(
        offsets.toSorted((a, b) => a - b).map((offset) => [offset, tracker.deferCommit(offset)]),
      );
      tracker.handled = Math.max(...offsets) + 1;
      for (const [index, offset] of offsets.entries()) {
        expect(tracker.commitPoint).toBe(Math.min(...offsets.slice(index)));
        releases.get(offset)();
      }
      expect(tracker.commitPoint).toBe(tracker.handled);
    }),
    { seed: 1 },
  );
});
