import { parseTime } from './time.js';

test.each([
  '2027-01-31T10:00:00Z',
  '2027-01-31t10:00:00z',
  '2027-01-31 10:00:00',
  '2027-01-31 11:00:00 +01:00',
  '2027-01-31T05:00:00.000000-0500',
  '2027/01/31 10:00 UTC',
  'Sun, 31 Jan 2027 10:00:00 GMT',
  'January 31, 2027 10:00:00',
  '31-Jan-2027 10:00',
  'Jan 31, 2027, 10:00 AM',
  '1801389600',
  '1801389600000',
])('%s is read', (text) => expect(parseTime(text)).toEqual(new Date('2027-01-31T10:00:00Z')));

test.each(['01/02/2027', '2027-02-30', '10:00', 'soon', '', '7'])('"%s" is not guessed at', (text) =>
  expect(parseTime(text)).toBeUndefined(),
);
