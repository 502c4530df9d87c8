/**
 * Gives a function whose items are handled together, at the end of the event loop's turn. A system call between each
 * two would push the code that prepares or follows them out of the processor's caches.
 */
export function atEndOfTurn<Item>(handle: (item: Item) => void): (item: Item) => void {
  const queued: Item[] = [];
  const handleAll = () => {
    for (const item of queued.splice(0)) handle(item);
  };
  return (item) => {
    if (queued.push(item) === 1) setImmediate(handleAll);
  };
}
