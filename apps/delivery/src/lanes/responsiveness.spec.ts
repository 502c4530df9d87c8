import { Responsiveness } from './responsiveness.js';

const [ANSWER, RESET, TIMEOUT] = [
  [true, 10],
  [false, 10],
  [false, 10_000],
];

test.each([
  ['prompt', [ANSWER]],
  ['untried', [ANSWER, RESET]],
  ['slow', [ANSWER, RESET, RESET]],
  ['slow', [ANSWER, TIMEOUT]],
  ['prompt', [TIMEOUT, ANSWER]],
])('an endpoint is %s after the requests %j', (latencyClass, requests) => {
  const responsiveness = new Responsiveness(false);
  for (const [answered, latencyMs] of requests) responsiveness.ended(answered, latencyMs, 0);
  expect(responsiveness.latencyClass(0, 0)).toBe(latencyClass);
});
